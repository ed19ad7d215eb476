/* Runs transfers on a loop's client, which is one libcurl multi handle. The client holds the
 * connections that the loop's fetches share, and the loop watches its sockets. */
#ifndef WEBAPI_FETCH_LIBCURL_CLIENT_H
#define WEBAPI_FETCH_LIBCURL_CLIENT_H

#include <curl/curl.h>
#include <frameloop/base.h>

#include "scheduler/base/list.h"
#include "webapi/fetch/admission.h"
#include "webapi/fetch/libcurl/lookups.h"

struct client;

/* A job is an easy handle's place in a client. Its callbacks never run from inside libcurl. All
 * but `news` run after it has left the client, unless it keeps its place. */
struct job {
    struct ticket ticket; /* This comes first, so that a ticket can be cast to its job. */
    CURL *easy;
    void (*done)(void *owner, CURLcode code);
    /* If there is neither an error nor addresses, the look-up lacked a descriptor. Start the job
     * again, and it will wait for one. */
    void (*found)(void *owner, int error, const char *addresses);
    void (*lost)(void *owner, int error); /* The client could not go on serving the job. */
    void (*news)(void *owner);
    void *owner;
    const floop_signal
        *signal;           /* Once it has aborted, the job waits for job_stop, and never starts. */
    struct client *client; /* This is NULL unless the job is running or waiting. */
    struct list link;
    struct waiter waiter;
    enum {
        JOB_WAITING, /* for a place or a name */
        JOB_RUNNING,
        JOB_CUT_SHORT,
        JOB_STARVED, /* It has a place, but waits for a descriptor. */
    } state;
    struct list state_link; /* Links a job that is cut short or starved to the others that are. */
    bool lacks_descriptor;
    bool has_news;
    struct list news_link;
    bool is_yielding;
    bool is_paused;
    bool keeps_place; /* When it is done, it stays in the client until job_stop. */
};

/* Starts the job as soon as there is room for another to `host`. The loop's first job makes its
 * client. Returns 0, or sets the last error. */
int job_start(struct job *job, floop *loop, const char *host);

/* Has the job wait for a name's addresses, and then calls `found`. Meanwhile it takes no place from
 * the other jobs. Returns 0, or sets the last error. */
int job_look_up(struct job *job, floop *loop, const char *name);

/* The next five are for libcurl's callbacks. This one ends the job with CURLE_OK once libcurl has
 * dealt with the bytes at hand, unless it ends by itself then. */
void job_cut_short(struct job *job);

/* Has `news` called once libcurl has returned, unless `done` is called then. */
void job_note_news(struct job *job);

/* The same, and has libcurl return soon. It would otherwise read up to 100 buffers in one step.
 * Only for HTTP/1 with no decoding, since libcurl keeps the rest of what it has read until it
 * returns. */
void job_yield(struct job *job);

/* Opens a socket for the job, as sockets_open does. */
curl_socket_t job_open_socket(struct job *job, const struct curl_sockaddr *address, int *error);

/* True if libcurl has given the job a kept connection that the server has ended already. Some
 * versions miss that if the server said something first, as TLS does. */
bool job_has_stale_connection(const struct job *job, int local_port, int remote_port);

/* Stops or resumes a running job's traffic. Do not call this from libcurl's callbacks. */
void job_pause(struct job *job, bool paused);

/* Lets a running job go on without counting against the limits, since it may never end. */
void job_give_up_place(struct job *job);

/* Takes the job out of its client, if it is in one. None of its callbacks runs. */
void job_stop(struct job *job);

#endif
