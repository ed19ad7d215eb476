/* Sends one request and gathers its answer, on a libcurl easy handle. Following a redirect takes
 * another transfer. */
#ifndef WEBAPI_FETCH_TRANSFER_H
#define WEBAPI_FETCH_TRANSFER_H

#include <curl/curl.h>
#include <frameloop/fetch.h>

#include "webapi/fetch/body.h"
#include "webapi/fetch/failure.h"
#include "webapi/fetch/request.h"

struct transfer {
    CURL *easy;
    const struct request *request;
    struct body body;
    size_t header_lines;
    size_t header_bytes;
    bool has_all_headers;
    size_t dropped; /* How many bytes of a redirect's body have been thrown away. */
    struct failure failure;
};

/* Readies a zeroed transfer. Returns 0, or sets the last error; clear the transfer either way. */
int transfer_init(struct transfer *transfer, const struct request *request);
void transfer_clear(struct transfer *transfer);

/* Returns the answer's HTTP status, or 0 if none has arrived. */
long transfer_status(const struct transfer *transfer);

/* Returns the location that the answer redirects to, or NULL if the answer is the response itself.
 * All the headers must have arrived. */
const char *transfer_location(const struct transfer *transfer);

/* Call this when libcurl has ended the transfer with `code`. Returns 0 if the transfer has its
 * answer, or else sets the last error. */
int transfer_check_end(const struct transfer *transfer, CURLcode code);

#endif
