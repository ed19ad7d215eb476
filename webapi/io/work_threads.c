#include "webapi/io/work_threads.h"

#include <pthread.h>
#include <stdlib.h>

/* libuv's own figures, which it has no call to tell. */
enum {
    USUAL_POOL_SIZE = 4,
    LARGEST_POOL_SIZE = 1024
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t given = PTHREAD_COND_INITIALIZER;
static struct list waiting = {&waiting, &waiting};
static unsigned allowed, taken;

static unsigned count_allowed(void)
{
    const char *setting = getenv("UV_THREADPOOL_SIZE");
    const unsigned size = setting ? (unsigned)strtol(setting, NULL, 10) : USUAL_POOL_SIZE;
    if (size > LARGEST_POOL_SIZE)
        return LARGEST_POOL_SIZE - 1;
    return size > 1 ? size - 1 : 1;
}

void work_threads_init(struct work_threads *threads, uv_async_t *wake)
{
    *threads = (struct work_threads){.wake = wake};
    list_init(&threads->link);
}

bool work_threads_take(struct work_threads *threads)
{
    pthread_mutex_lock(&lock);
    if (!allowed)
        allowed = count_allowed();
    const bool is_free = taken < allowed;
    list_remove(&threads->link);
    if (is_free) {
        taken++;
        threads->taken++;
    } else {
        list_append(&waiting, &threads->link);
    }
    pthread_mutex_unlock(&lock);
    return is_free;
}

void work_threads_give(struct work_threads *threads)
{
    pthread_mutex_lock(&lock);
    taken--;
    threads->taken--;
    /* All are woken, since the first in line may be a loop that is not running. */
    for (struct list *link; (link = list_pop(&waiting));)
        uv_async_send(CONTAINER_OF(link, struct work_threads, link)->wake);
    pthread_cond_broadcast(&given);
    pthread_mutex_unlock(&lock);
}

void work_threads_close(struct work_threads *threads)
{
    pthread_mutex_lock(&lock);
    list_remove(&threads->link);
    while (threads->taken > 0)
        pthread_cond_wait(&given, &lock);
    pthread_mutex_unlock(&lock);
}
