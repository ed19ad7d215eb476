/* Long work that is done in short steps. seams/chores.h says when. */
#ifndef SCHEDULER_BASE_CHORE_H
#define SCHEDULER_BASE_CHORE_H

#include <frameloop/base.h>

#include "scheduler/base/list.h"

struct chore {
    struct list link;
    /* Works for about 0.2 ms. Returns true if more is left, and may otherwise free the chore. */
    bool (*step)(floop *loop, struct chore *chore);
};

#endif
