#include "scheduler/base/min_heap.h"

#include <stdlib.h>

bool min_heap_reserve(struct min_heap *heap, size_t count)
{
    if (count <= heap->capacity)
        return true;
    const size_t capacity = 2 * count;
    struct heap_item **items = realloc(heap->items, (capacity + 1) * sizeof(struct heap_item *));
    if (!items)
        return false;
    heap->items = items;
    heap->capacity = capacity;
    return true;
}

void min_heap_free(struct min_heap *heap)
{
    free(heap->items);
    *heap = (struct min_heap){0};
}

static bool comes_before(const struct heap_item *a, const struct heap_item *b)
{
    return a->deadline != b->deadline ? a->deadline < b->deadline : a->sequence < b->sequence;
}

static void put(struct min_heap *heap, size_t position, struct heap_item *item)
{
    heap->items[position] = item;
    item->position = position;
}

/* Moves the hole up or down to where `item` belongs, and puts the item there. */
static void fill_hole(struct min_heap *heap, size_t hole, struct heap_item *item)
{
    struct heap_item *const *items = heap->items;
    for (; hole > 1 && comes_before(item, items[hole / 2]); hole /= 2)
        put(heap, hole, items[hole / 2]);
    while (2 * hole <= heap->count) {
        size_t child = 2 * hole;
        if (child < heap->count && comes_before(items[child + 1], items[child]))
            child++;
        if (!comes_before(items[child], item))
            break;
        put(heap, hole, items[child]);
        hole = child;
    }
    put(heap, hole, item);
}

void min_heap_add(struct min_heap *heap, struct heap_item *item)
{
    fill_hole(heap, ++heap->count, item);
}

void min_heap_remove(struct min_heap *heap, struct heap_item *item)
{
    if (!item->position)
        return;
    struct heap_item *last = heap->items[heap->count--];
    if (last != item)
        fill_hole(heap, item->position, last);
    item->position = 0;
}
