/* A signal of the reference, which reference_signals.c aborts and reference_priorities.c ranks. */
#ifndef MODEL_REFERENCE_SIGNAL_H
#define MODEL_REFERENCE_SIGNAL_H

#include "reference.h"

struct signal {
    struct value reason; /* an error once it has aborted */
    struct binding *bindings, **last_binding;
    bool announced; /* its listeners have been told, or are being */
    bool dependent;
    int causes;             /* its controller, timer or sources that can still abort it */
    struct source *sources; /* never dependent themselves */
    floop_priority priority;
    struct signal *leader; /* the controller's signal whose priority it has, or NULL */
    bool changes_priority;
    struct signal *next; /* in order of age */
};

/* Returns `signal`, which takes `fixed`, or by default follows `source`. */
struct signal *give_priority(struct signal *signal, floop_priority fixed,
                             const struct signal *source);
int set_priority(struct signal *leader, floop_priority priority);
void end_priority_listeners(struct signal *leader);

#endif
