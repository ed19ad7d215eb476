/* A growing buffer that gathers a response's body as it arrives. */
#ifndef WEBAPI_FETCH_BODY_H
#define WEBAPI_FETCH_BODY_H

#include <stdbool.h>
#include <stddef.h>

#define NO_ROOM_FOR_BODY "no memory for a body of %zu bytes"

/* A zeroed body is empty. */
struct body {
    char *bytes;
    size_t size;
    size_t capacity;
};

/* Adds `size` bytes for the caller to fill. `expected` is the likely final size, or 0. Reserving
 * that much at once spares copying a large body as it grows. Returns NULL if there is no memory. */
char *body_extend(struct body *body, size_t size, size_t expected);

/* Puts a NUL after the bytes and gives back the spare room. Returns false if there is no memory. */
bool body_finish(struct body *body);

void body_free(const struct body *body);

#endif
