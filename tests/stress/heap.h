/* Counts the memory that the core and libuv take, and makes requests for it fail.
 *
 * It is part of a copy of the core that is linked with --wrap for each function that hands out
 * memory. What the C library allocates for its own use is not seen. */
#ifndef STRESS_HEAP_H
#define STRESS_HEAP_H

#include <frameloop/base.h>

struct heap_usage {
    long bytes;    /* allocated or mapped, and not given back */
    long requests; /* since heap_fail */
    long failures; /* since heap_fail */
};

FLOOP_API struct heap_usage heap_usage(void);

enum heap_failure {
    HEAP_FAIL_ONE,
    HEAP_FAIL_ALL_AFTER, /* that request and every later one */
};

/* Makes the `nth` request from now fail, counting from 1; 0 makes none fail. */
FLOOP_API void heap_fail(long nth, enum heap_failure failure);

/* The core's own malloc, realloc and free, for other code whose memory is to be counted and
 * refused. */
FLOOP_API void *heap_allocate(size_t size);
FLOOP_API void *heap_reallocate(void *block, size_t size);
FLOOP_API void heap_release(void *block);

/* A realloc that is counted, and that never fails on purpose. */
void *heap_resize(void *block, size_t size);

#endif
