/* A cache of freed blocks of one size, so that the steady state never calls malloc. */
#ifndef SCHEDULER_SPARES_H
#define SCHEDULER_SPARES_H

#include <stdlib.h>

#include "scheduler/hints.h"

/* ASan can only see a stale pointer if the block is really freed. */
#if UNDER_ASAN
#define MOST_SPARES 0
#else
#define MOST_SPARES 4096
#endif

struct spare {
    struct spare *next;
};

struct spares {
    struct spare *first;
    int count;
};

static inline void *spares_take(struct spares *spares, size_t size)
{
    struct spare *block = spares->first;
    if (UNLIKELY(!block))
        return malloc(size);
    spares->first = block->next;
    spares->count--;
    return block;
}

static inline void spares_give(struct spares *spares, void *block)
{
    if (UNLIKELY(spares->count >= MOST_SPARES)) {
        free(block);
        return;
    }
    struct spare *spare = block;
    spare->next = spares->first;
    spares->first = spare;
    spares->count++;
}

static inline void spares_free(struct spares *spares)
{
    while (spares->first)
        free(spares_take(spares, sizeof(struct spare)));
}

#endif
