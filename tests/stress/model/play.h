/* Plays a program on an engine: the library or the reference. It keeps a trace, for comparing the
 * two, and checks the rules that hold whatever the order is. */
#ifndef MODEL_PLAY_H
#define MODEL_PLAY_H

#include <limits.h>

#include "program.h"

/* An outcome in a form that both engines can give. A list is folded into `number`. */
struct value {
    int error;
    uint32_t number;
    uint32_t length; /* of a list */
};

/* One use of an operation that takes a callback, or makes a value that has a release function. */
struct job {
    int number;
    const struct op *op;
    floop_id id;
    int64_t not_before; /* in microseconds, on its time line if it has one */
    int runs, running, releases;
    int runs_before_restart;
    int line, controller; /* the library's serial numbers of those that it depends on, or 0 */
    bool offering;        /* the call that schedules it has not returned yet */
    bool refused, cancelled, wants_release;
    bool is_bound;  /* to any signal, by OP_BIND */
    bool has_ended; /* as an add-on has been told */
};

/* One run of a script. An engine embeds it at the start of its own record of the call. */
struct activation {
    struct job *job; /* NULL in main, the report hook and release functions */
    int script;
    int next_op;
    struct value input;
};

enum {
    SKIPPED = INT_MAX - 2, /* the slot that the operation needs is empty */
    SUSPENDED,             /* the engine will call resume_script */
    DESTROYED,
};

struct engine {
    void (*start)(const struct program *program);
    /* Returns what the call gave: 0, an error, a bool, a reading, or one of the above. */
    int (*perform)(const struct op *op, struct activation *activation);
    void (*finish)(void);
    bool releases_all;    /* the reference stops at destroy, whose order is open */
    int64_t (*now)(void); /* in microseconds */
    int64_t (*line_now)(int slot);
    floop_phase (*phase)(void);
};

extern const struct engine library_engine, reference_engine;

enum step_kind {
    STEP_CALL,
    STEP_RESUME,
    STEP_RELEASE,
    STEP_END, /* of an add-on's id */
    STEP_REPORT,
    STEP_RESULT,
};

struct step {
    enum step_kind kind;
    int job;
    const struct op *op;
    int64_t time;
    floop_phase phase;
    struct value value;
};

enum {
    MAX_JOBS = 4 * (MAX_FUEL + 1) * MAX_OPS,
    MAX_STEPS = 1 << 16,
};

struct trace {
    bool open_ended;
    size_t count;
    struct step steps[MAX_STEPS];
};

/* Exits with a message if a rule is broken. With `echo`, prints each step as it happens. */
void play(const struct program *program, const struct engine *engine, struct trace *trace,
          FILE *echo);
void print_step(FILE *out, const struct step *step);

/* For engines */

void require(bool holds, const char *rule);

/* Brackets the call that schedules `op`. end_offer returns `status`, which is negative if the call
 * failed. */
struct job *begin_offer(const struct op *op);
int end_offer(struct job *job, int status);

/* Accounts for the release of a pointer that `op` makes. It begins an offer too. */
struct job *new_pointer_job(const struct op *op);

void note_cancelled(floop_id id);
void note_restarted(floop_id id, int ms);
void note_ended(struct job *job);

/* NULL if the id is not a job's. */
struct job *job_with_id(floop_id id);

/* Gives each job in turn, starting from NULL, and then NULL. */
struct job *next_job(struct job *job);

/* A listener that kept the loop alive would make a run wait for ever. */
bool is_listener(floop_id id);

/* The contract leaves the order open from here on, so the traces need only agree this far. */
void leave_order_open(void);

/* The trace ends with main, since the order of tearing down is open. */
void end_trace(void);
void begin_destroy(void);
bool is_destroying(void);
bool out_of_fuel(void);

/* These run a script. They return false if it is suspended. */
bool call_job(struct activation *activation, struct job *job, struct value input);
bool resume_script(struct activation *activation, struct value input);
void note_resumed(struct activation *activation, struct value input);
void call_report_hook(struct activation *activation, floop_report_kind kind, int error);

/* Runs a release function. If the contract does not fix its moment, it acts only in an unruly
 * program. */
void call_release(struct activation *activation, struct job *job, bool moment_is_fixed);

/* What OP_SAVE_OPTIONS gives: `of_signal` is 0 if there is no signal. */
static inline int fold_options(floop_priority priority, floop_priority of_signal, bool aborted)
{
    if (!of_signal && priority == FLOOP_PRIORITY_DEFAULT)
        priority = FLOOP_PRIORITY_USER_VISIBLE;
    return 100 * (int)priority + 10 * (int)of_signal + aborted;
}

/* A list within a list counts only by its length: lists share items, so a full walk may not end. */
static inline struct value fold_value(struct value list, struct value item)
{
    const uint32_t content = item.length ? item.length : item.number;
    list.number = list.number * 31 + (uint32_t)item.error * 7 + content + 1;
    list.length++;
    return list;
}

#endif
