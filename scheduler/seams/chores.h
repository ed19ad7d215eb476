/* Work of the library's own that is too long for one step, such as tidying up after a million of
 * something. */
#ifndef SCHEDULER_SEAMS_CHORES_H
#define SCHEDULER_SEAMS_CHORES_H

#include "scheduler/base/chore.h"

/* Each turn takes one step of one chore, as a hook. While a chore waits, the loop does not sleep
 * and is alive. floop_destroy finishes those that are left, and one added meanwhile is done at
 * once.
 */
void chores_add(floop *loop, struct chore *chore);

#endif
