/* The reference: the contract, written as plainly as it can be. Everything lives in an array until
 * the program ends, and every question is answered by searching it. Times are nanoseconds. */
#ifndef MODEL_REFERENCE_H
#define MODEL_REFERENCE_H

#include "play.h"

#define MS ((int64_t)1000000)
#define NO_TIME INT64_MAX

enum {
    MAX_OBJECTS = 8192
};

struct line;
struct promise;
struct signal;
struct target;

/* What a yield inherits. */
struct context {
    floop_priority priority;
    struct signal *signal;
};

/* Anything that has an id, or that waits as one does. */
struct item {
    enum op_kind kind;       /* OP_TIMEOUT for a sleep, and so on */
    struct job *job;         /* what it does: a callback, */
    struct promise *promise; /* a promise to fulfil, */
    struct signal *expires;  /* or a signal to time out */
    bool live, keeps_alive;
    bool cancelled; /* perhaps while it ran, and so too late to prevent that */
    int running;
    int64_t due; /* NO_TIME unless it waits for the clock */
    int armed;   /* when it began to wait for the clock, in ticket order */
    int age;     /* when it was set or restarted, in ticket order */
    int joined;  /* when it joined its queue, in ticket order; 0 if it has not */
    struct line *line;
    int64_t due_on_line;
    int changes_overdue; /* of its line's speed, since it fell due */
    int ms;              /* the delay that was asked for */
    int64_t period;
    int nesting;
    struct context context; /* of a task or a yield */
    struct signal *signal;  /* of an abort listener */
    struct signal *hears;   /* of a priority listener */
    struct target *target;  /* of a listener */
    const char *type;
    struct signal *aborts_with; /* of a promise form */
    struct job **posts;         /* of a sender, up to a NULL */
    floop_phase waits_in;       /* of a sender */
};

struct reference {
    const struct program *program;
    int64_t now;
    int64_t timers_ran_to; /* when the last timers phase began */
    int tasks, frames;     /* that have run */
    int depth;             /* of the call stack */
    int nesting;
    int tickets;
    struct context context, saved_context;
    bool closing_a_sender;    /* which keeps the loop alive until the next poll */
    bool may_take_empty_step; /* in this timers phase */
    bool running, stopped, is_outside_turn;
    int item_count;
    struct item items[MAX_OBJECTS];
};

extern struct reference reference;

static inline struct item *end_of_items(void)
{
    return reference.items + reference.item_count;
}

/* Zeroed memory that lasts until the program ends. */
void *reference_new(size_t size);
#define NEW(type) ((type *)reference_new(sizeof(type)))

/* An activation that also remembers what the library's would. */
struct run {
    struct activation activation;
    bool has_input;
    bool *stops_event;       /* in a listener */
    struct promise *outcome; /* in an async function */
};

/* reference.c: items */
struct item *add_item(enum op_kind kind, const struct op *op);
struct item *add_callback(const struct op *op);
bool cancel_item(struct item *item);
void release_data(struct job *job);
struct item *item_in_slot(const struct op *op, const struct activation *activation);

static inline uint32_t microseconds(int64_t time)
{
    return (uint32_t)(time / 1000);
}

/* reference_turn.c and its parts */
void reset_turn(void);
floop_phase current_phase(void);
void note_frame_request(void);
void note_idle_request(void);
int run_loop(int64_t end, const struct promise *until);
int dispatch_loop(int64_t end);
int tick_frame(void);
void cap_frames(int period_ms);
int64_t idle_time_left(void);
void shorten_idle_deadline(int64_t due);

/* reference_timers.c */
void set_timer(struct item *item, int64_t delay);
void set_clamped_timer(struct item *timer, int ms);
void note_deadline_dropped(const struct item *timer);
void withdraw_timer(struct item *timer);
void note_timer_put_off(const struct item *timer);
int restart_timer(struct item *timer, int ms);

/* reference_lines.c. A NULL line is the loop's clock. */
void reset_lines(void);
int perform_reference_line_op(const struct op *op);
struct line *line_in_slot(int slot);
int64_t time_on(const struct line *line);
bool stands_still(const struct line *line);
bool may_have_stood_since(const struct line *line, int64_t time);
void set_deadline(struct item *timer, int64_t due_on_line);

/* reference_add_ons.c */
int perform_reference_add_on_op(const struct op *op, struct activation *activation);

/* reference_microtasks.c */
enum microtask_queue {
    TICKS,
    MICROTASKS,
    REJECTIONS, /* looked at when the others are empty */
    MICROTASK_QUEUES
};
typedef void microtask_fn(void *argument);
void reset_microtasks(void);
void queue_microtask(enum microtask_queue queue, microtask_fn *fn, void *argument,
                     struct context context);
bool has_microtasks(void);
void checkpoint(void);

/* reference_signals.c */
void reset_signals(void);
int perform_reference_signal_op(const struct op *op, struct activation *activation);
struct signal *signal_in_slot(const struct op *op);
struct target *target_in_slot(const struct op *op);
bool has_aborted(const struct signal *signal);
struct value reason_of(const struct signal *signal);
void bind_item(struct item *item, struct signal *signal);
void settle_wait(struct item *item, struct value outcome);
void abort_signal(struct signal *signal, struct value reason);
/* Nothing can abort the signal any more. */
void abandon_signal(struct signal *signal);
void abort_item(struct item *item);
void call_listener(struct item *item, struct run *run, struct value input);

/* reference_priorities.c */
floop_priority priority_of(struct context context);

/* reference_promise_ops.c */
void reset_promises(void);
int perform_reference_promise_op(const struct op *op, struct activation *activation);
void settle(struct promise *promise, struct value outcome);
void run_promised_task(struct item *task);
bool has_settled(const struct promise *promise);

#endif
