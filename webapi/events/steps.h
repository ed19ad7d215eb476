/* Running a signal's abort steps. An abort that has very many dooms the ids that they would cancel,
 * and leaves those steps to the sweep, which runs them in order, a few in each turn. */
#ifndef WEBAPI_EVENTS_STEPS_H
#define WEBAPI_EVENTS_STEPS_H

#include "webapi/events/abort.h"

void steps_add(floop_signal *signal, struct abort_step *step);

/* Says that a step of the signal only cancels this id, which has this finalizer. */
void steps_tie(floop_signal *signal, struct abort_step *step, struct callback callback,
               struct finalizer *finalizer);

/* True if the signals in line from `first` on have too many steps to run in one call. */
bool steps_are_many(const floop_signal *first);

/* Runs the signal's steps, the oldest first. If it `defers`, the sweep gets all that can wait. */
void steps_run(floop_signal *signal, bool defers);

/* Takes the first step off a list and runs it. Returns false if there is none. */
bool steps_run_first(floop *loop, struct list *steps);

#endif
