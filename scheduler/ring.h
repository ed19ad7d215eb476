/* A bounded queue of posts that many threads fill and one empties, without a lock. */
#ifndef SCHEDULER_RING_H
#define SCHEDULER_RING_H

#include <stdatomic.h>

#include <frameloop/base.h>

enum {
    CACHE_LINE = 64
};

struct post {
    floop_fn *fn;
    void *data;
    const char *name;
    floop_release_fn *release;
};

struct cell {
    /* Twice the lap while the cell waits for that lap's post; one more once it holds it. */
    _Atomic uint64_t stamp;
    struct post post;
};

/* The padding keeps the senders' and the reader's counts on cache lines of their own. */
struct ring {
    struct cell *cells;
    size_t capacity;
    char before_claimed[CACHE_LINE];
    _Atomic uint64_t claimed; /* posts begun; its top bit says that the ring is closed */
    char before_taken[CACHE_LINE];
    uint64_t taken;
    uint64_t lap;
    size_t index;
    char after_taken[CACHE_LINE];
};

enum ring_outcome {
    RING_ACCEPTED,
    RING_FULL,
    RING_CLOSED
};

bool ring_init(struct ring *ring, size_t capacity);
void ring_free(struct ring *ring);

/* From any thread. */
enum ring_outcome ring_push(struct ring *ring, const struct post *post);

/* The rest are the reader's. A ring that is not empty has nothing to peek at while the next post is
 * still being written. */
bool ring_is_empty(struct ring *ring);
void ring_close(struct ring *ring);

static inline const struct post *ring_peek(struct ring *ring)
{
    struct cell *cell = &ring->cells[ring->index];
    const uint64_t stamp = atomic_load_explicit(&cell->stamp, memory_order_acquire);
    return stamp == 2 * ring->lap + 1 ? &cell->post : NULL;
}

/* Takes the post that ring_peek has shown. */
static inline struct post ring_pop(struct ring *ring)
{
    struct cell *cell = &ring->cells[ring->index];
    const struct post post = cell->post;
    atomic_store_explicit(&cell->stamp, 2 * ring->lap + 2, memory_order_release);
    ring->taken++;
    if (++ring->index == ring->capacity) {
        ring->index = 0;
        ring->lap++;
    }
    return post;
}

#endif
