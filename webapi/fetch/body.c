#include "webapi/fetch/body.h"

#include <stdint.h>
#include <stdlib.h>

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

char *body_extend(struct body *body, size_t size, size_t expected)
{
    const size_t needed = body->size + size;
    const size_t room = expected >= needed ? expected : 2 * needed;
    if (needed > SIZE_MAX / 2 || room == SIZE_MAX)
        return NULL;
    const bool skips = expected < needed && needed > LARGEST_COPIED && needed < LEAST_MAPPED;
    if (needed >= body->capacity && !(skips && resize(body, LEAST_MAPPED)) &&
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
