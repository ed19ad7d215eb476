/* Runs transfers on a loop's client, which is one libcurl multi handle. The client holds the
 * connections that the loop's fetches share, and the loop watches its sockets. */
#ifndef WEBAPI_FETCH_CLIENT_H
#define WEBAPI_FETCH_CLIENT_H

#include <curl/curl.h>
#include <frameloop/base.h>

#include "scheduler/base/list.h"
#include "webapi/fetch/admission.h"

struct client;

/* A job is an easy handle's place in a client. Its callbacks run after it has left the client, and
 * never from inside libcurl. */
struct job {
    struct ticket ticket; /* This comes first, so that a ticket can be cast to its job. */
    CURL *easy;
    void (*done)(void *owner, CURLcode code);
    void (*lost)(void *owner, int error); /* The client could not go on serving the job. */
    void *owner;
    struct client *client; /* This is NULL unless the job is running or waiting. */
    struct list link;
};

/* Starts the job as soon as there is room for another to `host`. The loop's first job makes its
 * client. Returns 0, or sets the last error. */
int job_start(struct job *job, floop *loop, const char *host);

/* Takes the job out of its client, if it is in one. Neither callback runs. */
void job_stop(struct job *job);

#endif
