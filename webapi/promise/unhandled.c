#include "webapi/promise/unhandled.h"

#include "webapi/promise/promise.h"

/* The list's one job is queued or running for as long as the list is not empty. */
static void drop_first(floop *loop, struct job *job)
{
    struct unhandled *unhandled = &web_of(loop)->unhandled;
    floop_promise *promise = unhandled->first;
    unhandled->first = promise->next_unhandled;
    microtasks_note_job_done(loop);
    if (unhandled->first)
        microtasks_push_afterwards(loop, job);
    promise_release(promise);
}

static void report_first(floop *loop, struct job *job)
{
    const floop_promise *promise = web_of(loop)->unhandled.first;
    job->name = promise->blamed_name;
    job->origin = promise->blamed_origin;
    if (!promise->is.handled)
        report_unhandled_rejection(loop, job, promise->result.error, promise->result.message,
                                   &promise->result);
    drop_first(loop, job);
}

void unhandled_watch(floop_promise *promise)
{
    static const struct job_type type = {KIND_REACTION, report_first, drop_first};
    struct unhandled *unhandled = &web_of(promise->loop)->unhandled;
    promise->next_unhandled = NULL;
    if (unhandled->first) {
        unhandled->last->next_unhandled = promise;
    } else {
        unhandled->first = promise;
        unhandled->job.type = &type;
        microtasks_push_afterwards(promise->loop, &unhandled->job);
    }
    unhandled->last = promise_retain(promise);
}
