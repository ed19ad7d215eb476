#include "scheduler/base/ring.h"

#include <stdlib.h>

#define CLOSED ((uint64_t)1 << 63)

bool ring_init(struct ring *ring, size_t capacity)
{
    size_t cell_count = 1;
    while (cell_count < capacity)
        cell_count *= 2;
    *ring = (struct ring){.cells = calloc(cell_count, sizeof(struct cell)),
                          .mask = cell_count - 1,
                          .capacity = capacity};
    return ring->cells;
}

void ring_free(struct ring *ring)
{
    free(ring->cells);
}

/* The reader's count is always changing, so reading it misses the cache. Senders keep a copy, and
 * read the real count only if the copy says that the ring is full. */
static bool has_room(struct ring *ring, uint64_t position)
{
    if (position < atomic_load_explicit(&ring->known_taken, memory_order_acquire) + ring->capacity)
        return true;
    const uint64_t taken = atomic_load_explicit(&ring->taken, memory_order_acquire);
    atomic_store_explicit(&ring->known_taken, taken, memory_order_release);
    return position < taken + ring->capacity;
}

enum ring_outcome ring_push(struct ring *ring, const struct post *post)
{
    uint64_t position = atomic_load_explicit(&ring->claimed, memory_order_relaxed);
    while (!(position & CLOSED)) {
        if (!has_room(ring, position))
            return RING_FULL;
        if (atomic_compare_exchange_weak(&ring->claimed, &position, position + 1)) {
            struct cell *cell = &ring->cells[position & ring->mask];
            cell->post = *post;
            atomic_store_explicit(&cell->stamp, position + 1, memory_order_release);
            return RING_ACCEPTED;
        }
    }
    return RING_CLOSED;
}

bool ring_is_empty(struct ring *ring)
{
    return (atomic_load(&ring->claimed) & ~CLOSED) == ring->position;
}

void ring_close(struct ring *ring)
{
    atomic_fetch_or(&ring->claimed, CLOSED);
}
