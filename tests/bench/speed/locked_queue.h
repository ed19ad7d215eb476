/* The queue that a user of libuv or libev writes to carry posts between threads, since their async
 * handles carry nothing: an array under a mutex, which the loop's thread takes whole. */
#ifndef BENCH_LOCKED_QUEUE_H
#define BENCH_LOCKED_QUEUE_H

#include <stdbool.h>

typedef void post_fn(void *data);

/* Returns whether the queue was empty: only then must the loop be woken. */
bool locked_queue_push(post_fn *fn, void *data);

/* Runs what has been pushed so far. */
void locked_queue_drain(void);

#endif
