#include "webapi/fetch/fetch.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include <frameloop/held.h>

#include "webapi/fetch/exchange.h"
#include "webapi/fetch/request.h"
#include "webapi/fetch/response.h"
#include "webapi/fetch/streaming/body_stream.h"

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
    floop_promise *promise; /* This is NULL once it has been resolved. */
    bool has_ended;
    int holders;
    enum purpose purpose;
    bool has_fulfilled;         /* The program has been given a stream. */
    struct body_stream *stream; /* That stream, until it closes or the fetch fails. */
    bool has_arrived;           /* So has the whole of its body. */
    floop_signal *signal;
    floop_id abort_listener;
    floop_id timeout;
    double timeout_ms;
    struct request request;
    struct exchange *exchange;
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

/* Only the first call counts. */
static void resolve(struct fetch *fetch, floop_result result)
{
    floop_promise *promise = fetch->promise;
    fetch->promise = NULL;
    floop_resolve_held(promise, result);
}

/* The outcome goes to the body's stream if there is one, and else to the promise. */
static void tell_outcome(struct fetch *fetch, floop_result result)
{
    if (fetch->stream)
        body_stream_fail(fetch->stream, result, floop_signal_aborted(fetch->signal));
    fetch->stream = NULL;
    resolve(fetch, result);
}

static void settle(struct fetch *fetch, floop_result result)
{
    tell_outcome(fetch, result);
    floop_cancel(fetch->loop, fetch->id);
}

/* A large abort ends its ids over several turns. Until this one's turn comes, whatever happens to
 * the fetch is ignored, so that it rejects in order and with the signal's reason. */
static bool waits_to_end(const struct fetch *fetch)
{
    return floop_signal_aborted(fetch->signal);
}

static void on_ended(floop *loop, void *data)
{
    struct fetch *fetch = data;
    exchange_stop(fetch->exchange);
    floop_cancel(loop, fetch->timeout);
    floop_cancel(loop, fetch->report);
    floop_cancel(loop, fetch->abort_listener);
    if (!fetch->has_fulfilled)
        floop_hold_clock(loop, false);
    if (fetch->stream || fetch->promise)
        tell_outcome(fetch, floop_signal_aborted(fetch->signal)
                                ? floop_signal_reason(fetch->signal)
                                : rejection(fetch, FLOOP_ECANCELED, "cancelled"));
    fetch->has_ended = true;
}

static void drop_hold(void *data)
{
    struct fetch *fetch = data;
    if (--fetch->holders > 0)
        return;
    exchange_free(fetch->exchange);
    request_clear(&fetch->request);
    floop_signal_let_go(fetch->signal);
    if (fetch->release)
        fetch->release(fetch->data);
    free(fetch);
}

static void fetch_timeout(floop *loop, void *data)
{
    (void)loop;
    struct fetch *fetch = data;
    if (waits_to_end(fetch))
        return;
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

/* The user's function could abort the fetch, and an exchange must not be stopped while it counts.
 * So this only notes the counts, and an immediate reports them. */
static void on_counts(void *data, floop_fetch_progress counts)
{
    struct fetch *fetch = data;
    if (!fetch->progress || memcmp(&counts, &fetch->counts, sizeof counts) == 0)
        return;
    fetch->counts = counts;
    if (!fetch->report)
        fetch->report = floop_set_immediate(fetch->loop, fetch_progress, fetch);
}

static void on_stream_closed(floop *loop, void *data)
{
    struct fetch *fetch = data;
    fetch->stream = NULL;
    if (fetch->purpose != FOR_DOWNLOAD || !fetch->has_arrived)
        floop_cancel(loop, fetch->id);
}

/* A stream could otherwise be read to its end after an abort, so its fetch cannot wait. */
static void end_now(floop *loop, void *data)
{
    const struct fetch *fetch = data;
    floop_cancel(loop, fetch->id);
}

/* Fulfils the promise with a stream, unless that has been done. Returns 0, or sets the last error.
 */
static int open_stream(struct fetch *fetch)
{
    if (fetch->has_fulfilled)
        return 0;
    floop *loop = fetch->loop;
    if (fetch->signal && !fetch->abort_listener) {
        fetch->abort_listener = floop_on_abort(fetch->signal, end_now, fetch);
        if (!fetch->abort_listener)
            return floop_last_error();
    }
    const floop_result result = response_create(&fetch->request, fetch->exchange);
    if (result.error)
        return fail_no_memory();
    floop_response *response = result.pointer;
    fetch->stream = body_stream_open(loop, &fetch->request, fetch->exchange, on_stream_closed,
                                     fetch, &response->stream);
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
        exchange_give_up_place(fetch->exchange);
    resolve(fetch, result);
    return 0;
}

static int on_news(void *data)
{
    struct fetch *fetch = data;
    if (waits_to_end(fetch))
        return 0;
    const int error = open_stream(fetch);
    if (!error)
        body_stream_feed(fetch->stream);
    return error;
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
    if (fetch->has_ended)
        return;
    if (fetch->request.is_streamed) {
        complete_stream(fetch);
        return;
    }
    const floop_result response = response_create(&fetch->request, fetch->exchange);
    settle(fetch, response.error ? rejection(fetch, FLOOP_ENOMEM, "no memory") : response);
}

static void on_end(void *data, int error)
{
    struct fetch *fetch = data;
    if (waits_to_end(fetch))
        return;
    if (error || floop_invoke(fetch->loop, fetch->id, fulfil, fetch) < 0)
        settle(fetch, last_rejection(fetch));
}

static int open_exchange(struct fetch *fetch, const char *url, const floop_fetch_options *options)
{
    const struct exchange_owner owner = {
        .loop = fetch->loop,
        .id = fetch->id,
        .request = &fetch->request,
        .signal = fetch->signal,
        .keeps_place = fetch->purpose == FOR_DOWNLOAD,
        .count = on_counts,
        .news = on_news,
        .end = on_end,
        .self = fetch,
    };
    return exchange_open(&fetch->exchange, &owner, url, options);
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
        .promise = floop_promise_create_held(loop, calls[purpose]),
        .progress = options->progress,
        .data = options->data,
        .release = options->release,
    };
    floop_promise *promise = fetch->promise;
    if (!promise || !enrol(fetch)) {
        resolve(fetch, floop_nothing());
        free(fetch);
        return NULL;
    }
    fetch->signal = floop_signal_hold(options->signal);
    if (floop_check_reserved(options->reserved, sizeof options->reserved, calls[purpose]) < 0 ||
        request_init(&fetch->request, url, options, purpose != FOR_WHOLE_BODY) < 0 ||
        open_exchange(fetch, url, options) < 0 ||
        request_set_content(&fetch->request, options) < 0 || check_purpose(fetch) < 0 ||
        start_timeout(fetch, options->timeout_ms) < 0 ||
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
    if (!fetch->has_ended && exchange_send(fetch->exchange) < 0)
        settle(fetch, last_rejection(fetch));
}

void fetch_let_go(struct fetch *fetch)
{
    /* Nobody waits for the promise any more, so a rejection would be reported as unhandled. */
    resolve(fetch, floop_nothing());
    if (!fetch->has_ended)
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
