#include "webapi/fetch/body.h"

#include <stdint.h>
#include <stdlib.h>

#include <frameloop/extend.h>

static bool resize(struct body *body, size_t capacity)
{
    char *bytes = realloc(body->bytes, capacity);
    if (!bytes)
        return false;
    body->bytes = bytes;
    body->capacity = capacity;
    return true;
}

/* malloc moves a block of up to 32 MiB by copying it, and a larger one by its pages. So the sizes
 * between are skipped, which costs no memory until it is used. WebAssembly has no such pages. */
enum {
    LARGEST_COPIED = 512 << 10,
#ifdef __wasm__
    LEAST_MAPPED = 0
#else
    LEAST_MAPPED = 33 << 20
#endif
};

/* Even moving pages takes 1 ms for each 128 MiB. So where addresses are plentiful, a body that has
 * outgrown that first mapping gets room for the default `max_size`. */
#define LARGE_ROOM (SIZE_MAX > UINT32_MAX ? ((size_t)1 << 30) + 1 : 0)

/* The capacity to try first for a body of unknown size, or 0. */
static size_t generous_capacity(size_t needed)
{
    if (needed <= LARGEST_COPIED)
        return 0;
    const size_t capacity = needed < LEAST_MAPPED ? (size_t)LEAST_MAPPED : LARGE_ROOM;
    return needed < capacity ? capacity : 0;
}

char *body_extend(struct body *body, size_t size, size_t expected)
{
    const size_t needed = body->size + size;
    const size_t room = expected >= needed ? expected : 2 * needed;
    if (needed > SIZE_MAX / 2 || room == SIZE_MAX)
        return NULL;
    const size_t generous = expected < needed ? generous_capacity(needed) : 0;
    if (needed >= body->capacity && !(generous && resize(body, generous)) &&
        !resize(body, room + 1))
        return NULL;
    body->size = needed;
    return body->bytes + needed - size;
}

bool body_finish(struct body *body)
{
    if (!resize(body, body->size + 1))
        return false;
    body->bytes[body->size] = '\0';
    return true;
}

void body_free(const struct body *body)
{
    floop_free_large(body->bytes, body->size);
}
