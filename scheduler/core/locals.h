/* State that a part of the library keeps for each loop, made on first use and torn down with it. */
#ifndef SCHEDULER_CORE_LOCALS_H
#define SCHEDULER_CORE_LOCALS_H

#include "scheduler/state.h"

/* Each hook is optional, and gets the state. */
struct local_type {
    size_t size;
    floop_fn *start; /* the state is all zero before this */
    /* The first step of floop_destroy. When it returns, no other thread may still be touching the
     * program's memory. It must not run libuv. */
    floop_fn *stop;
    /* The last step: every id has ended and libuv has delivered its last callback. */
    floop_fn *finish;
};

/* The loop's state of that type. NULL with no memory, and no error is set. */
void *local_get(floop *loop, const struct local_type *type);

void locals_stop(floop *loop);
void locals_finish(floop *loop);

#endif
