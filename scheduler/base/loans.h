/* What running code has borrowed: a stack of references, released back to a mark. */
#ifndef SCHEDULER_BASE_LOANS_H
#define SCHEDULER_BASE_LOANS_H

#include <stdbool.h>

#include "scheduler/base/counted.h"
#include "scheduler/base/hints.h"

struct loans {
    struct floop_counted **items; /* NULL where a loan has ended early */
    size_t count;
    size_t capacity;
    size_t first_gap; /* no item below this is NULL */
    size_t marked;    /* the program's latest mark, below which the count must not sink unasked */
};

bool loans_grow(struct loans *loans);
void loans_release_since(struct loans *loans, size_t mark);
void loans_free(struct loans *loans);

/* Ends one loan early, and hands its reference to the caller. */
void loans_withdraw(struct loans *loans, size_t index);

/* Moves the newest loan into a gap that such an end has left, if there is one, and returns its
 * index. */
size_t loans_fill_gap(struct loans *loans);

/* Returns the count, which no early end of a loan brings any lower from now on. */
static inline size_t loans_mark(struct loans *loans)
{
    loans->marked = loans->count;
    return loans->marked;
}

/* Makes room for one loans_add. */
static inline bool loans_reserve(struct loans *loans)
{
    return LIKELY(loans->count < loans->capacity) || loans_grow(loans);
}

/* Takes over one reference to `object`. */
static inline void loans_add(struct loans *loans, struct floop_counted *object)
{
    loans->items[loans->count++] = object;
}

#endif
