/* An I/O operation: a promise, a signal, and an id whose task completes it. */
#ifndef WEBAPI_IO_REQUEST_H
#define WEBAPI_IO_REQUEST_H

#include "scheduler/seams/io.h"
#include "webapi/events/operation.h"

struct request;
typedef void request_fn(struct request *request);

struct request_type {
    request_fn *run;   /* It runs as a task after each request_ready. */
    request_fn *abort; /* If this is NULL, an abort ends the request at once. */
    /* Called once the id has ended and `run` is not running. It must call request_free, now or
     * later. */
    request_fn *ended;
};

/* A request is the first member of a larger struct, its owner, which comes from malloc. */
struct request {
    struct operation operation;
    const struct request_type *type;
    floop *loop;
    const char *call;
    floop_id id; /* It is 0 once the id has ended. */
    bool running;
};

/* Makes a zeroed owner of `size` bytes, and stores the promise for the program in `promise`. On
 * failure it returns NULL, and the promise is rejected or NULL. The loop has admitted `call`. */
void *request_begin(floop *loop, const struct request_type *type, size_t size, floop_signal *signal,
                    floop_promise **promise, const char *call);

/* The request of that type whose id is `id`, or NULL. */
struct request *request_find(const floop *loop, floop_id id, const struct request_type *type);

static inline void request_ready(const struct request *request, enum io_phase phase)
{
    io_ready(request->loop, request->id, phase);
}

/* Shows the request's tasks, and an unhandled rejection, under the name of the program's
 * callback. */
void request_rename(struct request *request, const char *name);

/* Settles the promise and ends the id. Unless the caller is inside `run`, this may free the
 * request. */
void request_finish(struct request *request, floop_result outcome);

/* From now on an abort does not change the outcome. */
void request_ignore_abort(struct request *request);

/* Rejects the promise if it is still pending, and frees the owner. */
void request_free(struct request *request);

#endif
