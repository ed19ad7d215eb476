/* One request and its answer, on a libcurl easy handle. A redirect takes another transfer. */
#ifndef FETCH_TRANSFER_H
#define FETCH_TRANSFER_H

#include <curl/curl.h>
#include <frameloop/fetch.h>

#include "request.h"
#include "response.h"

struct transfer {
    CURL *easy;
    const struct request *request;
    struct body body;
    size_t header_lines;
    size_t header_bytes;
    bool has_all_headers;
    size_t dropped;   /* of a redirect's body */
    int socket_error; /* why a socket could not be made, or 0 */
    int refusal;      /* why we ended the transfer ourselves, or 0 */
    char refusal_text[64];
    char curl_text[CURL_ERROR_SIZE];
};

/* Readies a zeroed transfer. Returns 0, or sets the last error; clear the transfer either way. */
int transfer_init(struct transfer *transfer, const struct request *request);
void transfer_clear(struct transfer *transfer);

/* Where the answer sends us next, or NULL if it is the response. Needs all the headers. */
const char *transfer_location(const struct transfer *transfer);

/* Returns 0 if a transfer that libcurl has ended with `code` has its answer. Otherwise fails. */
int transfer_check_end(const struct transfer *transfer, CURLcode code);

/* Sets the last error to our code for libcurl's failure, with its cause, and returns it. */
int transfer_fail(const struct transfer *transfer, CURLcode code);

#endif
