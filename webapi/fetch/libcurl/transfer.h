/* Sends one request and gathers its answer, on a libcurl easy handle. Following a redirect takes
 * another transfer. */
#ifndef WEBAPI_FETCH_LIBCURL_TRANSFER_H
#define WEBAPI_FETCH_LIBCURL_TRANSFER_H

#include <curl/curl.h>
#include <frameloop/fetch.h>

#include "webapi/fetch/body.h"
#include "webapi/fetch/libcurl/client.h"
#include "webapi/fetch/libcurl/failure.h"
#include "webapi/fetch/libcurl/head.h"
#include "webapi/fetch/libcurl/route.h"
#include "webapi/fetch/libcurl/target.h"
#include "webapi/fetch/libcurl/trust.h"

struct transfer {
    CURL *easy;
    const struct target *target;
    const struct request *request; /* the target's */
    struct job *job;
    struct route route;
    struct trust trust;
    bool was_sent; /* The server may have seen the request. */
    bool met_stale_connection;
    struct head head;
    size_t header_lines;
    size_t header_bytes;
    char *location;      /* Where a redirect that is to be followed leads, or NULL. */
    bool has_response;   /* The final response's headers have arrived, and are acceptable. */
    struct body body;    /* If the request is streamed, its reader empties this. */
    uint64_t body_bytes; /* How many have been put in `body` in all. */
    struct failure failure;
};

/* Readies a zeroed transfer to run as `job`. Returns 0, or sets the last error; clear the transfer
 * either way. */
int transfer_init(struct transfer *transfer, const struct target *target, struct job *job);
void transfer_clear(struct transfer *transfer);

/* Returns the answer's HTTP status, or 0 if none has arrived. */
long transfer_status(const struct transfer *transfer);

/* Call this as the counts change. Returns false if the transfer must end, as its body is too large
 * even before it is decompressed. */
bool transfer_check_size(struct transfer *transfer, uint64_t received);

/* Call this when libcurl has ended the transfer with `code`. Returns true if it ended before it
 * sent the request, for a reason that another run will avoid. */
bool transfer_must_run_again(struct transfer *transfer, CURLcode code);

/* Call this next. Returns 0 if the transfer has its answer, or else sets the last error. */
int transfer_check_end(struct transfer *transfer, CURLcode code);

#endif
