/* Work of the library's own that is too long for one step, such as tidying up after a million of
 * something. */
#ifndef SCHEDULER_SEAMS_CHORES_H
#define SCHEDULER_SEAMS_CHORES_H

#include <frameloop/base.h>

#include "scheduler/base/list.h"

struct chore {
    struct list link;
    /* Works for about 0.2 ms. Returns true if more is left, and may otherwise free the chore. */
    bool (*step)(floop *loop, struct chore *chore);
};

/* Each turn takes one step of one chore, as a hook. While a chore waits, the loop does not sleep
 * and is alive. floop_destroy finishes those that are left, and any that is added meanwhile. */
void chores_add(floop *loop, struct chore *chore);

/* Finishes the releases that chores have been left, for a caller that needs the room now. */
void leftovers_release_now(floop *loop);

/* As free, for a block of `size` bytes. If that is large and a loop takes this thread's leftovers,
 * the pool frees it. Any thread may call this. Returns what to add to a graveyard's `cost`. */
size_t free_large(void *block, size_t size);

#endif
