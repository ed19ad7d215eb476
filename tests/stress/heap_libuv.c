/* Sends libuv's requests for memory through heap.c too. */
#include <stdlib.h>

#include <uv.h>

#include "heap.h"

/* The linker wraps the other three. libuv aborts if its table of descriptors cannot grow, so its
 * realloc never fails. */
__attribute__((constructor)) static void wrap_libuv(void)
{
    uv_replace_allocator(malloc, heap_resize, calloc, free);
}
