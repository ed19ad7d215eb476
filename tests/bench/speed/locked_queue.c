#include "locked_queue.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

#include "harness.h"

struct post {
    post_fn *fn;
    void *data;
};

struct posts {
    struct post *items;
    size_t count;
    size_t capacity;
};

/* Each thread's side has cache lines of its own. */
static struct {
    alignas(BENCH_CACHE_LINE) pthread_mutex_t lock;
    struct posts filling;
    alignas(BENCH_CACHE_LINE) struct posts draining;
} queue = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void grow(struct posts *posts)
{
    posts->capacity = posts->capacity ? 2 * posts->capacity : 1024;
    struct post *items = realloc(posts->items, posts->capacity * sizeof *items);
    bench_require(items, "no memory for %zu posts", posts->capacity);
    posts->items = items;
}

bool locked_queue_push(post_fn *fn, void *data)
{
    pthread_mutex_lock(&queue.lock);
    const bool was_empty = queue.filling.count == 0;
    if (queue.filling.count == queue.filling.capacity)
        grow(&queue.filling);
    queue.filling.items[queue.filling.count++] = (struct post){fn, data};
    pthread_mutex_unlock(&queue.lock);
    return was_empty;
}

void locked_queue_drain(void)
{
    pthread_mutex_lock(&queue.lock);
    const struct posts taken = queue.filling;
    queue.filling = queue.draining;
    pthread_mutex_unlock(&queue.lock);
    for (size_t i = 0; i < taken.count; i++)
        taken.items[i].fn(taken.items[i].data);
    queue.draining = (struct posts){.items = taken.items, .capacity = taken.capacity};
}
