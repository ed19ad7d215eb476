/* Records why a transfer failed, and turns that into one of frameloop's errors. */
#ifndef WEBAPI_FETCH_LIBCURL_FAILURE_H
#define WEBAPI_FETCH_LIBCURL_FAILURE_H

#include <curl/curl.h>
#include <frameloop/base.h>

/* What a transfer learns about its failure while it runs. libcurl's code alone says too little. */
struct failure {
    int socket_error; /* Why a socket could not be made, or 0. */
    int refusal;      /* Why we ended the transfer ourselves, or 0. */
    char refusal_text[96];
    char curl_text[CURL_ERROR_SIZE]; /* libcurl writes its own message here. */
};

/* Records why we are ending the transfer. The first reason stands. */
void failure_refuse(struct failure *failure, int error, const char *format, ...) FLOOP_PRINTF(3, 4);

/* Sets the last error to our code and the cause for a transfer that libcurl has failed with `code`.
 * Returns our code. */
int failure_report(const struct failure *failure, CURL *easy, CURLcode code);

#endif
