/* One request and its answer, on a libcurl easy handle. A redirect takes another transfer. */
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
    size_t dropped; /* of a redirect's body */
    struct failure failure;
};

/* Readies a zeroed transfer. Returns 0, or sets the last error; clear the transfer either way. */
int transfer_init(struct transfer *transfer, const struct request *request);
void transfer_clear(struct transfer *transfer);

/* Returns the answer's HTTP status, or 0 if none has arrived. */
long transfer_status(const struct transfer *transfer);

/* Where the answer sends us next, or NULL if it is the response. Needs all the headers. */
const char *transfer_location(const struct transfer *transfer);

/* Returns 0 if a transfer that libcurl has ended with `code` has its answer. Otherwise fails. */
int transfer_check_end(const struct transfer *transfer, CURLcode code);

#endif
