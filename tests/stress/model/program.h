/* A random program over the API. Its operations name their objects by slot, so any subset of a
 * program is a program too, which is what lets a failing one shrink. */
#ifndef MODEL_PROGRAM_H
#define MODEL_PROGRAM_H

#include <stdio.h>

#include <frameloop/frameloop.h>

enum {
    NONE = -1,
    ID_SLOTS = 4,
    OWN_ID = ID_SLOTS,  /* in place of a slot: the id of the running callback */
    DEFERRED_SLOTS = 2, /* the first promise slots, which floop_promise_create fills */
    PROMISE_SLOTS = 5,
    CONTROLLER_SLOTS = 2, /* the first signal slots, which controllers fill */
    SIGNAL_SLOTS = 4,
    TARGET_SLOTS = 2,
    LINE_SLOTS = 2,
    MAIN_SCRIPT = 0,
    SCRIPTS = 10,
    MAX_OPS = 20,
    MAX_FUEL = 100,
};

enum op_kind {
    /* The scheduler */
    OP_TIMEOUT,
    OP_INTERVAL,
    OP_TASK,
    OP_IMMEDIATE,
    OP_FRAME,
    OP_IDLE,
    OP_TICK,
    OP_MICROTASK,
    OP_SEND,
    OP_WATCH,
    OP_CANCEL,
    OP_RESTART,
    OP_KEEP_ALIVE,
    OP_ADVANCE,
    OP_FOREIGN,
    OP_SAVE_OPTIONS,
    OP_CALL_AS_TASK,
    OP_IDLE_TIME,
    OP_FRAME_RATE,
    OP_STOP,
    OP_RUN,
    OP_RUN_FOR,
    OP_DISPATCH,
    OP_FRAME_TICK,
    OP_DESTROY,
    /* Time lines */
    OP_LINE,
    OP_PAUSE,
    OP_RESUME,
    OP_RATE,
    OP_LINE_NOW,
    /* Add-ons */
    OP_REGISTER,
    OP_INVOKE,
    OP_INPUT,
    OP_COROUTINE,
    /* More objects than one turn lets go of */
    OP_CROWD,
    OP_CHAIN,
    OP_HOARD,
    /* Signals and events */
    OP_CONTROLLER,
    OP_SIGNAL_TIMEOUT,
    OP_SIGNAL_ANY,
    OP_TASK_SIGNAL,
    OP_ABORT,
    OP_SET_PRIORITY,
    OP_PRIORITY,
    OP_ON_PRIORITY,
    OP_BIND,
    OP_ON_ABORT,
    OP_TARGET,
    OP_LISTEN,
    OP_EMIT,
    OP_STOP_EVENT,
    /* Promises */
    OP_DEFERRED,
    OP_RESOLVE,
    OP_REJECT,
    OP_RESOLVED,
    OP_THEN,
    OP_CATCH,
    OP_FINALLY,
    OP_ALL,
    OP_ALL_SETTLED,
    OP_RACE,
    OP_ANY,
    OP_ASYNC,
    OP_RUN_TASK,
    OP_SLEEP,
    OP_NEXT_FRAME,
    OP_NEXT_IDLE,
    OP_NEXT_EVENT,
    OP_YIELD,
    OP_DROP,
    OP_RUN_UNTIL,
    OP_AWAIT,
    OP_KINDS,
    FIRST_LINE_OP = OP_LINE,
    FIRST_ADD_ON_OP = OP_REGISTER,
    FIRST_BULK_OP = OP_CROWD,
    FIRST_SIGNAL_OP = OP_CONTROLLER,
    FIRST_PROMISE_OP = OP_DEFERRED,
};

enum value_kind {
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_POINTER,
    VALUE_ERROR,
    VALUE_FOLLOW, /* the promise in slot `source` */
    VALUE_INPUT,  /* the last result that the callback was given */
    VALUE_KINDS,
};

/* Every operand is filled; `op_forms` shows which ones a kind uses. */
struct op {
    enum op_kind kind;
    int script;  /* what its callback does */
    int release; /* what its release function does, or NONE */
    int id, promise, source, signal, target;
    int line; /* of a timer, or NONE for the loop's clock */
    int new_promise, new_signal;
    unsigned members; /* a bit for each slot that a combinator takes */
    int ms;
    int number;
    enum value_kind value; /* what it settles with, or its callback returns */
    floop_priority priority;
    bool flag;
};

struct script {
    int count;
    struct op ops[MAX_OPS];
};

struct program {
    floop_clamp clamp;
    int frame_ms;
    bool host_has_clock;  /* then frames run only in OP_FRAME_TICK */
    int fuel;             /* callbacks that act; later ones do nothing, so every program ends */
    int report_script;    /* what the report hook does */
    bool outlives_loop;   /* what the slots hold is released only after floop_destroy */
    bool unruly;          /* also acts where the contract fixes no order, so has no reference */
    long failing_request; /* if unruly, this allocation fails; 0 for none */
    floop_limit limit;    /* and this limit is as low as */
    int limit_value;      /* this; 0 for its default */
    struct script scripts[SCRIPTS];
};

struct op_form {
    const char *text; /* see print_operand */
    unsigned weight;
};

extern const struct op_form op_forms[OP_KINDS];

void generate_program(struct program *program, uint64_t seed);
void print_op(FILE *out, const struct op *op);
void print_program(FILE *out, const struct program *program);

static inline int deferred_slot(const struct op *op)
{
    return op->promise % DEFERRED_SLOTS;
}

static inline int controller_slot(const struct op *op)
{
    return op->new_signal % CONTROLLER_SLOTS;
}

static inline int line_slot(const struct op *op)
{
    return op->line == NONE ? 0 : op->line;
}

/* Powers of two keep every time exact. */
static inline double line_rate(const struct op *op)
{
    static const double rates[] = {0, 0.25, 0.5, 0.5, 1, 1, 2, 4};
    return rates[op->number % 8];
}

/* The time between frames under a cap, or 0 for no cap. */
static inline int capped_frame_ms(const struct op *op)
{
    static const int periods[] = {0, 20, 25, 40};
    return periods[op->number % 4];
}

static inline int post_count(const struct op *op)
{
    return 1 + op->number % 3;
}

static inline const char *event_type(const struct op *op)
{
    return op->number % 4 ? "click" : "key";
}

#endif
