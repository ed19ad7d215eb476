/* The engine that plays a program on the library, through its public API. */
#ifndef MODEL_LIBRARY_H
#define MODEL_LIBRARY_H

#include "play.h"

/* What the slots hold. A slot is changed before what it held is released, since a release function
 * may use it. */
struct library {
    const struct program *program;
    floop *loop; /* NULL once destroyed */
    floop_id ids[ID_SLOTS];
    floop_promise *promises[PROMISE_SLOTS];
    floop_controller *controllers[CONTROLLER_SLOTS];
    floop_signal *signals[SIGNAL_SLOTS];
    floop_target *targets[TARGET_SLOTS];
    floop_timeline *lines[LINE_SLOTS];
    floop_task_options saved_options; /* holds its signal */
    int serials;                      /* given to controllers and lines so far */
    int64_t worked;                   /* microseconds that passed in OP_ADVANCE */
};

extern struct library library;

struct call {
    struct activation activation;
    floop_result input;
    bool has_input;
    const floop_event *event; /* in a listener */
};

/* Main has only an activation, and so no input or event. */
static inline struct call *call_of(struct activation *activation)
{
    return activation->job ? (struct call *)activation : NULL;
}

static inline floop_signal *signal_of(const struct op *op)
{
    return op->signal == NONE ? NULL : library.signals[op->signal];
}

static inline floop_task_options task_options_of(const struct op *op)
{
    return (floop_task_options){
        .priority = op->priority, .signal = signal_of(op), .delay_ms = op->ms};
}

/* library.c */
floop_id id_of(const struct op *op, const struct activation *activation);
void require_empty_stack(void);
void release_job(void *job);

/* Ends the offer of `job`, for which the library returned `id`. */
int keep_id(struct job *job, floop_id id);

/* library_lines.c */
int perform_line_op(const struct op *op);
void fill_line_slots(void);
void empty_line_slots(void);
floop_id set_line_timer(struct job *job, floop_fn *fn);
void check_line_of(const struct job *job);
int64_t library_line_now(int slot);

/* library_add_ons.c */
int perform_add_on_op(const struct op *op, struct activation *activation);
void reset_add_ons(void);
void check_that_add_ons_have_ended(void);

/* Takes each coroutine and async function that floop_destroy unwinds. */
void check_unwinding(const struct job *job);

/* library_host.c */
void take_frame_clock(void);
int tick_frame_clock(void);

/* library_bulk.c */
int perform_bulk_op(const struct op *op);
void reset_bulk(void);
void check_that_bulk_is_gone(void);

/* library_signals.c */
void note_bound(struct job *job, const struct op *op);
int perform_signal_op(const struct op *op, struct activation *activation);
void fill_signal_slots(void);
void empty_signal_slots(void);

/* library_promises.c */
int perform_promise_op(const struct op *op, struct activation *activation);
void fill_promise_slots(void);
void empty_promise_slots(void);
struct value value_of(floop_result result);
floop_result make_pointer(const struct op *op);
int keep_promise(const struct op *op, floop_promise *borrowed);

#endif
