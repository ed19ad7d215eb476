#include "webapi/fetch/body.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool resize(struct body *body, size_t capacity)
{
    char *bytes = realloc(body->bytes, capacity);
    if (!bytes)
        return false;
    body->bytes = bytes;
    body->capacity = capacity;
    return true;
}

bool body_append(struct body *body, const char *bytes, size_t size, size_t expected)
{
    const size_t needed = body->size + size;
    const size_t room = expected >= needed ? expected : 2 * needed;
    if (needed > SIZE_MAX / 2 || room == SIZE_MAX)
        return false;
    if (needed >= body->capacity && !resize(body, room + 1))
        return false;
    memcpy(body->bytes + body->size, bytes, size);
    body->size = needed;
    return true;
}

bool body_finish(struct body *body)
{
    if (!resize(body, body->size + 1))
        return false;
    body->bytes[body->size] = '\0';
    return true;
}
