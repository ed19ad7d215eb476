#include "webapi/fetch/fetch.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/client.h"
#include "webapi/fetch/request.h"
#include "webapi/fetch/response.h"
#include "webapi/fetch/streaming/body_stream.h"
#include "webapi/fetch/transfer.h"

enum purpose {
    FOR_WHOLE_BODY,
    FOR_STREAM,
    FOR_DOWNLOAD,
};

/* A fetch is held by its id, and by its maker for as long as that needs it. Every way of ending
 * cancels the id. A streamed fetch goes on after its promise has fulfilled, until its stream
 * closes. */
struct fetch {
    floop *loop;
    floop_id id;
    floop_promise *promise; /* This is NULL once the fetch has ended. */
    int holders;
    enum purpose purpose;
    bool has_fulfilled;         /* The program has been given a stream. */
    struct body_stream *stream; /* That stream, until it closes or the fetch fails. */
    bool has_arrived;           /* So has the whole of its body. */
    floop_signal *signal;
    floop_id timeout;
    double timeout_ms;
    struct request request;
    struct transfer transfer;
    struct job job;
    floop_fetch_progress counts;
    floop_id report; /* The immediate that will report `counts`, or 0 if they have been reported. */
    floop_fetch_progress_fn *progress;
    void *data;
    floop_release_fn *release;
};

static floop_result rejection(const struct fetch *fetch, int error, const char *cause)
{
    return request_error(&fetch->request, error, cause);
}

static floop_result last_rejection(const struct fetch *fetch)
{
    return request_last_error(&fetch->request);
}

/* The outcome goes to the body's stream if there is one, and else to the promise. */
static void tell_outcome(struct fetch *fetch, floop_result result)
{
    if (fetch->stream)
        body_stream_fail(fetch->stream, result, floop_signal_aborted(fetch->signal));
    fetch->stream = NULL;
    floop_resolve(fetch->promise, result);
}

static void settle(struct fetch *fetch, floop_result result)
{
    tell_outcome(fetch, result);
    floop_cancel(fetch->loop, fetch->id);
}

static void on_ended(floop *loop, void *data)
{
    struct fetch *fetch = data;
    job_stop(&fetch->job);
    floop_cancel(loop, fetch->timeout);
    floop_cancel(loop, fetch->report);
    if (!fetch->has_fulfilled)
        floop_hold_clock(loop, false);
    if (fetch->stream || floop_promise_result(fetch->promise).error == FLOOP_EPENDING)
        tell_outcome(fetch, floop_signal_aborted(fetch->signal)
                                ? floop_signal_reason(fetch->signal)
                                : rejection(fetch, FLOOP_ECANCELED, "cancelled"));
    floop_promise_release_lent(fetch->promise);
    fetch->promise = NULL;
}

static void drop_hold(void *data)
{
    struct fetch *fetch = data;
    if (--fetch->holders > 0)
        return;
    transfer_clear(&fetch->transfer);
    request_clear(&fetch->request);
    floop_signal_release(fetch->signal);
    if (fetch->release)
        fetch->release(fetch->data);
    free(fetch);
}

static void fetch_timeout(floop *loop, void *data)
{
    (void)loop;
    struct fetch *fetch = data;
    settle(fetch, floop_error(FLOOP_ETIMEDOUT, "fetch %s: timed out after %g ms",
                              fetch->request.shown_url, fetch->timeout_ms));
}

/* Call this through floop_invoke, because the user's function may abort the fetch. */
static void report_progress(floop *loop, void *data)
{
    struct fetch *fetch = data;
    floop_cancel(loop, fetch->report);
    fetch->report = 0;
    fetch->progress(loop, &fetch->counts, fetch->data);
}

static void fetch_progress(floop *loop, void *data)
{
    struct fetch *fetch = data;
    floop_invoke(loop, fetch->id, report_progress, fetch);
}

/* libcurl may not be called from its own callbacks, which the user's function could do by aborting.
 * So this only notes the counts, and an immediate reports them. */
static int on_counts(void *data, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                     curl_off_t sent)
{
    struct fetch *fetch = data;
    /* A stream counts the bytes as sent for itself, and takes those that are within the limit. */
    if (!fetch->request.is_streamed && !transfer_check_size(&fetch->transfer, (uint64_t)received))
        return 1;
    const bool is_response = !fetch->transfer.location;
    const floop_fetch_progress counts = {
        .sent = (uint64_t)sent,
        .to_send = (uint64_t)to_send,
        .received = is_response ? (uint64_t)received : 0,
        .to_receive = is_response ? (uint64_t)to_receive : 0,
    };
    if (!fetch->progress || !fetch->job.client ||
        memcmp(&counts, &fetch->counts, sizeof counts) == 0)
        return 0;
    fetch->counts = counts;
    if (!fetch->report)
        fetch->report = floop_set_immediate(fetch->loop, fetch_progress, fetch);
    return 0;
}

static int run_transfer(struct fetch *fetch)
{
    return job_start(&fetch->job, fetch->loop, fetch->request.host);
}

static int start_transfer(struct fetch *fetch)
{
    transfer_clear(&fetch->transfer);
    if (transfer_init(&fetch->transfer, &fetch->request, &fetch->job) < 0)
        return floop_last_error();
    CURL *easy = fetch->transfer.easy;
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, on_counts);
    curl_easy_setopt(easy, CURLOPT_XFERINFODATA, fetch);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
    return run_transfer(fetch);
}

static int follow_redirect(struct fetch *fetch, const char *location)
{
    const int error =
        request_redirect(&fetch->request, transfer_status(&fetch->transfer), location);
    return error ? error : start_transfer(fetch);
}

static int find_address(struct fetch *fetch, CURLcode code)
{
    const char *name = route_wanted_name(&fetch->transfer.route, code);
    return name ? job_look_up(&fetch->job, fetch->loop, name) : run_transfer(fetch);
}

static void on_found(void *data, int error, const char *addresses)
{
    struct fetch *fetch = data;
    /* With no outcome yet, the transfer will stop again and ask once more. */
    const bool has_outcome = error || addresses;
    if ((has_outcome && route_learn(&fetch->transfer.route, error, addresses) < 0) ||
        run_transfer(fetch) < 0)
        settle(fetch, last_rejection(fetch));
}

static void on_stream_closed(floop *loop, void *data)
{
    struct fetch *fetch = data;
    fetch->stream = NULL;
    if (fetch->purpose != FOR_DOWNLOAD || !fetch->has_arrived)
        floop_cancel(loop, fetch->id);
}

/* Fulfils the promise with a stream, unless that has been done. Returns 0, or sets the last error.
 */
static int open_stream(struct fetch *fetch)
{
    if (fetch->has_fulfilled)
        return 0;
    floop *loop = fetch->loop;
    floop_response *response = response_create(&fetch->transfer);
    const floop_result result = response ? floop_pointer(response, response_free) : floop_nothing();
    if (!response || result.error)
        return floop_fail(FLOOP_ENOMEM, "no memory");
    fetch->stream =
        body_stream_open(loop, &fetch->transfer, on_stream_closed, fetch, &response->stream);
    if (!fetch->stream) {
        floop_result_release(result);
        return floop_last_error();
    }
    /* The program may never read the body. So from here on, only reading it holds anything up. */
    fetch->has_fulfilled = true;
    floop_hold_clock(loop, false);
    floop_keep_alive(loop, fetch->id, false);
    if (fetch->timeout)
        floop_keep_alive(loop, fetch->timeout, false);
    if (fetch->purpose != FOR_DOWNLOAD)
        job_give_up_place(&fetch->job);
    floop_resolve(fetch->promise, result);
    return 0;
}

static void on_news(void *data)
{
    struct fetch *fetch = data;
    if (!fetch->request.is_streamed)
        return;
    if (open_stream(fetch) < 0)
        settle(fetch, last_rejection(fetch));
    else
        body_stream_feed(fetch->stream);
}

static void complete_stream(struct fetch *fetch)
{
    if (open_stream(fetch) < 0) {
        settle(fetch, last_rejection(fetch));
        return;
    }
    fetch->has_arrived = true;
    floop_cancel(fetch->loop, fetch->timeout);
    body_stream_complete(fetch->stream);
}

static void fulfil(floop *loop, void *data)
{
    struct fetch *fetch = data;
    if (fetch->report)
        report_progress(loop, fetch);
    if (!fetch->promise)
        return;
    if (fetch->request.is_streamed) {
        complete_stream(fetch);
        return;
    }
    floop_response *response = response_create(&fetch->transfer);
    settle(fetch, response ? floop_pointer(response, response_free)
                           : rejection(fetch, FLOOP_ENOMEM, "no memory"));
}

/* Runs the transfer again, follows a redirect or fulfils the promise. Unless it fails, this may
 * free the fetch. */
static int take_answer(struct fetch *fetch, CURLcode code)
{
    if (!fetch->transfer.has_response)
        job_stop(&fetch->job); /* A download keeps its place only for the final response. */
    if (fetch->transfer.route.was_stopped)
        return find_address(fetch, code);
    if (transfer_must_run_again(&fetch->transfer, code))
        return run_transfer(fetch);
    /* The headers and the failure may have come together. The bytes between them still count. */
    if (fetch->request.is_streamed && fetch->transfer.has_response && open_stream(fetch) < 0)
        return floop_last_error();
    if (transfer_check_end(&fetch->transfer, code) < 0)
        return floop_last_error();
    const char *location = fetch->transfer.location;
    return location ? follow_redirect(fetch, location)
                    : floop_invoke(fetch->loop, fetch->id, fulfil, fetch);
}

static void on_done(void *fetch, CURLcode code)
{
    if (take_answer(fetch, code) < 0)
        settle(fetch, last_rejection(fetch));
}

static void on_lost(void *data, int error)
{
    settle(data, rejection(data, error, floop_strerror(error)));
}

static int start_timeout(struct fetch *fetch, double ms)
{
    if (ms == 0)
        return 0;
    if (!(ms > 0))
        return floop_fail(FLOOP_EINVAL, "timeout_ms is %g", ms);
    const floop_task_options delayed = {.priority = FLOOP_PRIORITY_USER_BLOCKING, .delay_ms = ms};
    fetch->timeout_ms = ms;
    fetch->timeout = floop_post_task(fetch->loop, fetch_timeout, &delayed, fetch);
    return fetch->timeout ? 0 : floop_last_error();
}

static int check_purpose(const struct fetch *fetch)
{
    if (fetch->purpose == FOR_DOWNLOAD && request_method_is(&fetch->request, "HEAD"))
        return floop_fail(FLOOP_EINVAL, "HEAD gives no body to download");
    return 0;
}

/* Gives the fetch its id, or returns false. */
static bool enrol(struct fetch *fetch)
{
    const floop_registration entry = {
        .name = "fetch", .data = fetch, .ended = on_ended, .self = fetch};
    fetch->id = floop_register(fetch->loop, &entry);
    if (!fetch->id)
        return false;
    floop_hold_clock(fetch->loop, true);
    if (floop_on_release(fetch->loop, fetch->id, drop_hold) == 0)
        return true;
    /* The caller never gets this promise, so a rejection would be reported as unhandled. */
    settle(fetch, floop_nothing());
    return false;
}

/* Unless this returns NULL, the caller holds `*made`, which may have failed already. */
static floop_promise *prepare(floop *loop, const char *url, const floop_fetch_options *options,
                              enum purpose purpose, struct fetch **made)
{
    static const char *const calls[] = {[FOR_WHOLE_BODY] = "floop_fetch",
                                        [FOR_STREAM] = "floop_fetch_stream",
                                        [FOR_DOWNLOAD] = "floop_download"};
    static const floop_fetch_options defaults;
    if (!options)
        options = &defaults;
    if (floop_check(loop, calls[purpose]) < 0)
        return NULL;
    struct fetch *fetch = malloc(sizeof *fetch);
    if (!fetch) {
        floop_fail(FLOOP_ENOMEM, "%s: no memory", calls[purpose]);
        return NULL;
    }
    *fetch = (struct fetch){
        .loop = loop,
        .holders = 2,
        .purpose = purpose,
        .promise = floop_promise_create_lent(loop),
        .job = {.done = on_done,
                .found = on_found,
                .lost = on_lost,
                .news = on_news,
                .keeps_place = purpose == FOR_DOWNLOAD,
                .owner = fetch},
        .progress = options->progress,
        .data = options->data,
        .release = options->release,
    };
    floop_promise *promise = fetch->promise;
    if (!promise || !enrol(fetch)) {
        floop_promise_release_lent(fetch->promise);
        free(fetch);
        return NULL;
    }
    fetch->signal = floop_signal_retain(options->signal);
    if (floop_check_reserved(options->reserved, sizeof options->reserved, calls[purpose]) < 0 ||
        request_init(&fetch->request, url, options, purpose != FOR_WHOLE_BODY) < 0 ||
        check_purpose(fetch) < 0 || start_timeout(fetch, options->timeout_ms) < 0 ||
        floop_bind(loop, fetch->id, options->signal) < 0)
        settle(fetch, last_rejection(fetch));
    *made = fetch;
    return promise;
}

floop_promise *fetch_prepare_download(floop *loop, const char *url,
                                      const floop_fetch_options *options, struct fetch **made)
{
    return prepare(loop, url, options, FOR_DOWNLOAD, made);
}

void fetch_send(struct fetch *fetch)
{
    if (fetch->promise && start_transfer(fetch) < 0)
        settle(fetch, last_rejection(fetch));
}

void fetch_let_go(struct fetch *fetch)
{
    /* Nobody waits for the promise any more, so a rejection would be reported as unhandled. */
    if (fetch->promise && !fetch->has_fulfilled)
        floop_resolve(fetch->promise, floop_nothing());
    if (fetch->promise)
        floop_cancel(fetch->loop, fetch->id);
    drop_hold(fetch);
}

static floop_promise *start(floop *loop, const char *url, const floop_fetch_options *options,
                            enum purpose purpose)
{
    struct fetch *fetch;
    floop_promise *promise = prepare(loop, url, options, purpose, &fetch);
    if (promise) {
        fetch_send(fetch);
        drop_hold(fetch);
    }
    return promise;
}

floop_promise *floop_fetch(floop *loop, const char *url, const floop_fetch_options *options)
{
    return start(loop, url, options, FOR_WHOLE_BODY);
}

floop_promise *floop_fetch_stream(floop *loop, const char *url, const floop_fetch_options *options)
{
    return start(loop, url, options, FOR_STREAM);
}
