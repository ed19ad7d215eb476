/* One libcurl multi handle for each loop. It holds the connections that fetches share, and the loop
 * watches its sockets. */
#ifndef WEBAPI_FETCH_CLIENT_H
#define WEBAPI_FETCH_CLIENT_H

#include <curl/curl.h>
#include <frameloop/base.h>

#include "scheduler/base/list.h"
#include "webapi/fetch/admission.h"

struct client;

/* An easy handle's place in a client. Both callbacks run outside libcurl, once it has left. */
struct job {
    struct ticket ticket; /* first, so that a ticket leads to its job */
    CURL *easy;
    void (*done)(void *owner, CURLcode code);
    void (*lost)(void *owner, int error); /* the client could not go on serving it */
    void *owner;
    struct client *client; /* NULL unless it is running or waiting */
    struct list link;
};

/* Starts the job on the loop's client, making one if need be, as soon as there is room for another
 * to `host`. Returns 0, or sets the last error. */
int job_start(struct job *job, floop *loop, const char *host);

/* Takes the job out of its client, if it is in one. Neither callback runs. */
void job_stop(struct job *job);

#endif
