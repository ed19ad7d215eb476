/* A cache of freed blocks of one size, so that the steady state never calls malloc. */
#ifndef SCHEDULER_BASE_FREE_LIST_H
#define SCHEDULER_BASE_FREE_LIST_H

#include <stdlib.h>

#include "scheduler/base/hints.h"

/* ASan can only see a stale pointer if the block is really freed. */
#if UNDER_ASAN
#define MOST_FREE_BLOCKS 0
#else
#define MOST_FREE_BLOCKS 4096
#endif

struct free_block {
    struct free_block *next;
};

struct free_list {
    struct free_block *first;
    int count;
};

static inline void *free_list_take(struct free_list *list, size_t size)
{
    struct free_block *block = list->first;
    if (UNLIKELY(!block))
        return malloc(size);
    list->first = block->next;
    list->count--;
    return block;
}

static inline void free_list_give(struct free_list *list, void *block)
{
    if (UNLIKELY(list->count >= MOST_FREE_BLOCKS)) {
        free(block);
        return;
    }
    struct free_block *freed = block;
    freed->next = list->first;
    list->first = freed;
    list->count++;
}

static inline void free_list_clear(struct free_list *list)
{
    while (list->first)
        free(free_list_take(list, sizeof(struct free_block)));
}

#endif
