#include "scheduler/ring.h"

#include <stdlib.h>

#define CLOSED ((uint64_t)1 << 63)

bool ring_init(struct ring *ring, size_t capacity)
{
    *ring = (struct ring){.cells = calloc(capacity, sizeof(struct cell)), .capacity = capacity};
    return ring->cells;
}

void ring_free(struct ring *ring)
{
    free(ring->cells);
}

enum ring_outcome ring_push(struct ring *ring, const struct post *post)
{
    uint64_t position = atomic_load_explicit(&ring->claimed, memory_order_relaxed);
    while (!(position & CLOSED)) {
        struct cell *cell = &ring->cells[position % ring->capacity];
        const uint64_t vacant = 2 * (position / ring->capacity);
        const uint64_t stamp = atomic_load_explicit(&cell->stamp, memory_order_acquire);
        if (stamp < vacant)
            return RING_FULL;
        if (atomic_compare_exchange_weak(&ring->claimed, &position, position + 1)) {
            cell->post = *post;
            atomic_store_explicit(&cell->stamp, vacant + 1, memory_order_release);
            return RING_ACCEPTED;
        }
    }
    return RING_CLOSED;
}

bool ring_is_empty(struct ring *ring)
{
    return (atomic_load(&ring->claimed) & ~CLOSED) == ring->taken;
}

void ring_close(struct ring *ring)
{
    atomic_fetch_or(&ring->claimed, CLOSED);
}
