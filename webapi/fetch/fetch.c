/* Runs a fetch from start to end: its promise, signal, timeout, progress and redirects. */
#include <frameloop/fetch.h>

#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/client.h"
#include "webapi/fetch/request.h"
#include "webapi/fetch/response.h"
#include "webapi/fetch/transfer.h"

/* A fetch is owned by its id. Every way of ending cancels the id, whose release function frees the
 * fetch. */
struct fetch {
    floop *loop;
    floop_id id;
    floop_promise *promise; /* This is NULL once the fetch has ended. */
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
    const char *url = fetch->request.shown_url;
    return floop_error(error, "fetch%s%s: %s", url ? " " : "", url ? url : "", cause);
}

static floop_result last_rejection(const struct fetch *fetch)
{
    return rejection(fetch, floop_last_error(), floop_last_error_message());
}

static void settle(struct fetch *fetch, floop_result result)
{
    floop_resolve(fetch->promise, result);
    floop_cancel(fetch->loop, fetch->id);
}

static void on_ended(floop *loop, void *data)
{
    struct fetch *fetch = data;
    job_stop(&fetch->job);
    floop_cancel(loop, fetch->timeout);
    floop_cancel(loop, fetch->report);
    floop_hold_clock(loop, false);
    if (floop_promise_result(fetch->promise).error == FLOOP_EPENDING)
        floop_resolve(fetch->promise, floop_signal_aborted(fetch->signal)
                                          ? floop_signal_reason(fetch->signal)
                                          : rejection(fetch, FLOOP_ECANCELED, "cancelled"));
    floop_promise_release_lent(fetch->promise);
    fetch->promise = NULL;
}

static void free_fetch(void *data)
{
    struct fetch *fetch = data;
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
    if (!transfer_check_size(&fetch->transfer, (uint64_t)received))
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

static void fulfil(floop *loop, void *data)
{
    struct fetch *fetch = data;
    if (fetch->report)
        report_progress(loop, fetch);
    if (!fetch->promise)
        return;
    floop_response *response = response_create(&fetch->transfer);
    settle(fetch, response ? floop_pointer(response, response_free)
                           : rejection(fetch, FLOOP_ENOMEM, "no memory"));
}

/* Runs the transfer again, follows a redirect or fulfils the promise. Unless it fails, this may
 * free the fetch. */
static int take_answer(struct fetch *fetch, CURLcode code)
{
    if (fetch->transfer.route.was_stopped)
        return find_address(fetch, code);
    if (transfer_must_run_again(&fetch->transfer, code))
        return run_transfer(fetch);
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

/* This may end the fetch, and so free it. */
static void start(struct fetch *fetch, const char *url, const floop_fetch_options *options)
{
    if (floop_check_reserved(options->reserved, sizeof options->reserved, "floop_fetch") < 0 ||
        request_init(&fetch->request, url, options) < 0 ||
        start_timeout(fetch, options->timeout_ms) < 0 || start_transfer(fetch) < 0 ||
        floop_bind(fetch->loop, fetch->id, options->signal) < 0)
        settle(fetch, last_rejection(fetch));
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
    if (floop_on_release(fetch->loop, fetch->id, free_fetch) == 0)
        return true;
    /* The caller never gets this promise, so a rejection would be reported as unhandled. */
    settle(fetch, floop_nothing());
    return false;
}

floop_promise *floop_fetch(floop *loop, const char *url, const floop_fetch_options *options)
{
    static const floop_fetch_options defaults;
    if (!options)
        options = &defaults;
    if (floop_check(loop, "floop_fetch") < 0)
        return NULL;
    struct fetch *fetch = malloc(sizeof *fetch);
    if (!fetch) {
        floop_fail(FLOOP_ENOMEM, "floop_fetch: no memory");
        return NULL;
    }
    *fetch = (struct fetch){
        .loop = loop,
        .promise = floop_promise_create_lent(loop),
        .job = {.done = on_done, .found = on_found, .lost = on_lost, .owner = fetch},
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
    start(fetch, url, options);
    return promise;
}
