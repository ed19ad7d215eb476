/* A binary heap of items that know their place in it, so that any of them can be removed. */
#ifndef SCHEDULER_BASE_MIN_HEAP_H
#define SCHEDULER_BASE_MIN_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#include "scheduler/base/nanos.h"

/* An item is a member of a larger struct. Items are ordered by deadline, and then by sequence. */
struct heap_item {
    nanos deadline;
    uint64_t sequence;
    size_t position; /* It counts from 1, and is 0 outside the heap. */
};

/* All zero is an empty heap. */
struct min_heap {
    struct heap_item **items;
    size_t count;
    size_t capacity;
};

/* Makes room for `count` items, so that adding cannot fail. Returns false with no memory. */
bool min_heap_reserve(struct min_heap *heap, size_t count);

/* Makes the heap empty, without touching its items. */
void min_heap_free(struct min_heap *heap);

void min_heap_add(struct min_heap *heap, struct heap_item *item);

/* This is harmless for an item that is not in the heap. */
void min_heap_remove(struct min_heap *heap, struct heap_item *item);

/* The first item, or NULL. */
static inline struct heap_item *min_heap_first(const struct min_heap *heap)
{
    return heap->count > 0 ? heap->items[1] : NULL;
}

#endif
