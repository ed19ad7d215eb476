/* Gathering a body, and making the floop_response that a fetch fulfils with. */
#ifndef FETCH_RESPONSE_H
#define FETCH_RESPONSE_H

#include <curl/curl.h>
#include <frameloop/fetch.h>

#include "request.h"

struct body {
    char *bytes;
    size_t size;
    size_t capacity;
};

/* `expected` is the likely final size, or 0: room for it spares copying a large body as it grows.
 * Returns false with no memory. */
bool body_append(struct body *body, const char *bytes, size_t size, size_t expected);

long response_status(CURL *easy);

/* Takes over the body's bytes. Returns NULL with no memory. */
floop_response *response_create(const struct request *request, CURL *easy, struct body *body);
void response_free(void *response);

#endif
