/* An I/O operation: a promise, a signal, and an id whose task completes it. */
#ifndef WEBAPI_IO_REQUEST_H
#define WEBAPI_IO_REQUEST_H

#include "scheduler/seams/io.h"
#include "webapi/events/operation.h"

struct request;
typedef void request_fn(struct request *request);

struct request_type {
    request_fn *run;   /* a task, after each request_ready */
    request_fn *abort; /* optional; without it, an abort ends the request at once */
    /* The id has ended and `run` is not running. It must lead to request_free. */
    request_fn *ended;
};

/* The first member of its owner, which comes from malloc. */
struct request {
    struct operation operation;
    const struct request_type *type;
    floop *loop;
    const char *call;
    floop_id id; /* 0 once it has ended */
    bool running;
};

/* Makes a zeroed owner of `size` bytes, and gives the caller's promise in `promise`. If it returns
 * NULL, that is rejected or NULL. The loop has admitted `call`. */
void *request_begin(floop *loop, const struct request_type *type, size_t size, floop_signal *signal,
                    floop_promise **promise, const char *call);

static inline void request_ready(const struct request *request, enum io_phase phase)
{
    io_ready(request->loop, request->id, phase);
}

/* Shows its tasks, and an unhandled rejection, under the name of the program's callback. */
void request_rename(struct request *request, const char *name);

/* Settles the promise and ends the id. Outside `run`, the request may be gone afterwards. */
void request_finish(struct request *request, floop_result outcome);

/* From now on an abort does not change the outcome. */
void request_ignore_abort(struct request *request);

/* Rejects the promise if it is still pending, and frees the owner. */
void request_free(struct request *request);

#endif
