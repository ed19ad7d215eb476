/* A bounded queue of posts that many threads fill and one empties, without a lock. */
#ifndef SCHEDULER_BASE_RING_H
#define SCHEDULER_BASE_RING_H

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
    _Atomic uint64_t stamp; /* one more than the position of the post that it holds */
    struct post post;
};

/* The padding keeps the senders' and the reader's counts on cache lines of their own. */
struct ring {
    struct cell *cells;
    size_t mask; /* The number of cells is a power of two, and this is one less. */
    size_t capacity;
    char before_claimed[CACHE_LINE];
    _Atomic uint64_t claimed;     /* It counts the posts begun. Its top bit closes the ring. */
    _Atomic uint64_t known_taken; /* the senders' copy of `taken`, which may lag behind */
    char before_taken[CACHE_LINE];
    _Atomic uint64_t taken;
    char before_position[CACHE_LINE];
    uint64_t position; /* the reader's own copy of `taken` */
    char after_position[CACHE_LINE];
};

enum ring_outcome {
    RING_ACCEPTED,
    RING_FULL,
    RING_CLOSED
};

bool ring_init(struct ring *ring, size_t capacity);
void ring_free(struct ring *ring);

/* Any thread may call this. */
enum ring_outcome ring_push(struct ring *ring, const struct post *post);

/* Only the reader may call the rest. While a sender is still writing the next post, the ring is not
 * empty, but ring_peek returns NULL. */
bool ring_is_empty(struct ring *ring);
void ring_close(struct ring *ring);

static inline const struct post *ring_peek(struct ring *ring)
{
    struct cell *cell = &ring->cells[ring->position & ring->mask];
    const uint64_t stamp = atomic_load_explicit(&cell->stamp, memory_order_acquire);
    return stamp == ring->position + 1 ? &cell->post : NULL;
}

/* Takes the post that ring_peek has shown. */
static inline struct post ring_pop(struct ring *ring)
{
    const struct post post = ring->cells[ring->position & ring->mask].post;
    atomic_store_explicit(&ring->taken, ++ring->position, memory_order_release);
    return post;
}

#endif
