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

/* library.c */
floop_id id_of(const struct op *op, const struct activation *activation);
void require_empty_stack(void);
void release_job(void *job);

/* Ends the offer of `job`, for which the library returned `id`. */
int keep_id(struct job *job, floop_id id);

/* library_signals.c */
int perform_signal_op(const struct op *op, struct activation *activation);
void fill_signal_slots(void);
void empty_signal_slots(void);

/* library_promises.c */
int perform_promise_op(const struct op *op, struct activation *activation);
void fill_promise_slots(void);
void empty_promise_slots(void);
struct value value_of(floop_result result);

#endif
