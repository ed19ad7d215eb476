/* Progress, abort, shared connections and destroy. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "fetching.h"

static const char HALF_A_BODY[] = "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf";

struct watcher {
    floop_fetch_progress last;
    int reports;
    int releases;
    floop_controller *to_abort; /* once something has been received */
};

static void watch(floop *loop, const floop_fetch_progress *progress, void *data)
{
    struct watcher *watcher = data;
    assert_true(progress->received >= watcher->last.received);
    watcher->last = *progress;
    watcher->reports++;
    if (progress->received == 0)
        return;
    if (watcher->to_abort)
        floop_abort(watcher->to_abort);
    else if (progress->to_receive == 10)
        floop_stop(loop);
    assert_int_equal(watcher->releases, 0);
}

static void release_watcher(void *data)
{
    struct watcher *watcher = data;
    watcher->releases++;
}

static floop_promise *fetch_watched(floop *loop, const char *url, struct watcher *watcher)
{
    floop_signal *signal = watcher->to_abort ? floop_controller_signal(watcher->to_abort) : NULL;
    return floop_fetch(
        loop, url,
        OPTIONS(.signal = signal, .progress = watch, .data = watcher, .release = release_watcher));
}

TEST(stray_releases_leave_a_fetch_as_it_is)
{
    floop_signal *timeout = floop_signal_timeout(loop, 600000);
    floop_promise *fetched = floop_fetch(loop, local("/bytes/10"), OPTIONS(.signal = timeout));
    floop_signal_release(timeout);
    assert_last_error(FLOOP_EINVAL, "only borrowed");
    floop_promise_release_lent(fetched);
    assert_last_error(FLOOP_EINVAL, "not held");
    assert_fails(floop_resolve(fetched, floop_nothing()), FLOOP_EINVAL, "not from");
    const floop_response *response = floop_run_until(fetched).pointer;
    assert_int_equal(response->size, 10);
}

TEST(progress_rises_to_the_total_before_the_fetch_settles)
{
    struct watcher watcher = {0};
    const char *url = local("/redirect/302?to=/bytes/8000000");
    assert_int_equal(floop_run_until(fetch_watched(loop, url, &watcher)).error, 0);
    assert_int_equal(watcher.last.received, 8000000);
    assert_int_equal(watcher.last.to_receive, 8000000);
    assert_true(watcher.reports > 1);
    const int reports = watcher.reports;
    assert_ok(floop_run(loop));
    assert_int_equal(watcher.reports, reports);
    assert_int_equal(watcher.releases, 1);
}

TEST(progress_counts_an_upload_and_a_body_of_unknown_size)
{
    static const char body[100000];
    struct watcher watcher = {0};
    get(loop, local("/bytes/0"),
        OPTIONS(.body = body, .body_size = sizeof body, .progress = watch, .data = &watcher));
    assert_int_equal(watcher.last.sent, sizeof body);
    assert_int_equal(watcher.last.to_send, sizeof body);

    watcher = (struct watcher){0};
    get(loop, local("/chunks/5000"), OPTIONS(.progress = watch, .data = &watcher));
    assert_true(watcher.last.received >= 5000);
    assert_int_equal(watcher.last.to_receive, 0);
}

TEST(abort_half_way_closes_the_connection)
{
    struct peer peer;
    peer_start(&peer, PEER_STALLS, HALF_A_BODY);
    struct watcher watcher = {.to_abort = floop_controller_create(loop)};
    assert_int_equal(floop_run_until(fetch_watched(loop, peer.url, &watcher)).error,
                     FLOOP_EABORTED);
    peer_stop(&peer);
    assert_int_equal(watcher.last.received, 4);
    assert_int_equal(watcher.releases, 1);
    assert_ok(floop_run(loop));
    floop_controller_release(watcher.to_abort);
}

TEST(abort_from_the_last_progress_report_still_rejects)
{
    struct watcher watcher = {.to_abort = floop_controller_create(loop)};
    assert_int_equal(floop_run_until(fetch_watched(loop, local("/hello"), &watcher)).error,
                     FLOOP_EABORTED);
    assert_int_equal(watcher.releases, 1);
    floop_controller_release(watcher.to_abort);
}

TEST(aborted_signal_rejects_with_its_reason_and_sends_nothing)
{
    struct server server;
    server_start(&server, NULL);
    floop_controller *controller = floop_controller_create(loop);
    floop_abort_with(controller, floop_text("bored"));
    const floop_fetch_options options = {.signal = floop_controller_signal(controller)};
    assert_result(floop_run_until(floop_fetch(loop, url_of(&server, "/hello"), &options)),
                  "!EABORTED=bored");
    assert_ok(floop_run(loop));
    server_stop(&server);
    assert_int_equal(server.connections, 0);
    floop_controller_release(controller);
}

TEST(timeout_signal_lasts_as_long_as_the_fetch)
{
    loop = use_loop(NULL);
    struct peer peer;
    peer_start(&peer, PEER_IGNORES, NULL);
    const floop_fetch_options options = {.signal = floop_signal_timeout(loop, 20)};
    assert_int_equal(floop_run_until(floop_fetch(loop, peer.url, &options)).error, FLOOP_ETIMEDOUT);
    peer_stop(&peer);
}

TEST(data_is_released_once_after_a_bad_argument_too)
{
    struct watcher watcher = {0};
    assert_rejects(fetch_watched(loop, "nonsense", &watcher), FLOOP_EINVAL, "nonsense");
    assert_int_equal(watcher.releases, 1);
    assert_int_equal(watcher.reports, 0);
}

static floop_result log_arrival(floop *loop, floop_result result, void *data)
{
    (void)data;
    const floop_response *response = result.pointer;
    note("%s:%s@%g", response->body, floop_phase_name(floop_current_phase(loop)), floop_now(loop));
    return floop_nothing();
}

TEST(fetch_keeps_the_loop_alive_holds_virtual_time_and_ends_in_poll)
{
    floop_set_timeout(loop, log_time, 100, label("timer"));
    floop_then(floop_fetch(loop, local("/hello"), OPTIONS(.timeout_ms = 5000)), log_arrival, NULL,
               NULL);
    assert_ok(floop_run(loop));
    assert_log("hello:poll@0 timer@100");
    assert_ms(floop_now(loop), 100);
}

static void count_wake(void *wakes)
{
    ++*(atomic_int *)wakes;
}

/* A host that dispatches only when it is woken. */
static floop_result run_as_host(floop *loop, floop_promise *promise)
{
    static atomic_int wakes;
    floop_promise_retain(promise);
    assert_ok(floop_set_wake_callback(loop, count_wake, &wakes));
    while (floop_promise_result(promise).error == FLOOP_EPENDING) {
        if (atomic_exchange(&wakes, 0))
            assert_ok(floop_dispatch(loop, INFINITY));
        else
            uv_sleep(1);
    }
    const floop_result result = floop_result_retain(floop_promise_result(promise));
    floop_promise_release(promise);
    return result;
}

TEST(host_is_woken_for_libcurls_own_timeouts)
{
    /* libcurl waits a second for leave to send the body, which this server never gives. */
    const floop_fetch_options options = {
        .headers = FLOOP_HEADERS("Expect: 100-continue"), .body = "score", .body_size = 5};
    loop = use_loop(NULL);
    const floop_result result = run_as_host(loop, floop_fetch(loop, local("/echo"), &options));
    assert_ok(result.error);
    assert_contains(((const floop_response *)result.pointer)->body, "\n\nscore");
    floop_result_release(result);
}

TEST(libcurls_own_timeouts_pass_while_virtual_time_stands_still)
{
    const floop_fetch_options options = {
        .headers = FLOOP_HEADERS("Expect: 100-continue"), .body = "score", .body_size = 5};
    assert_contains(get(loop, local("/echo"), &options)->body, "\n\nscore");
    assert_ms(floop_now(loop), 0);
}

TEST(idle_connection_is_reused_but_neither_keeps_nor_wakes_the_loop)
{
    loop = use_loop(NULL);
    struct server server;
    server_start(&server, NULL);
    for (int i = 0; i < 3; i++)
        assert_string_equal(get(loop, url_of(&server, "/chain/2"), NULL)->body, "arrived");
    assert_int_equal(server.connections, 1);
    assert_ok(floop_run(loop));

    server_stop(&server); /* not even its closing wakes us */
    static atomic_int wakes;
    assert_ok(floop_set_wake_callback(loop, count_wake, &wakes));
    /* The first dispatches may have a closed watch to tidy up. */
    do
        assert_ok(floop_dispatch(loop, INFINITY));
    while (floop_timeout(loop) == 0);
    assert_true(floop_timeout(loop) < 0);
    wakes = 0;
    uv_sleep(300);
    assert_int_equal(wakes, 0);
}

TEST(burst_of_fetches_shares_a_few_connections)
{
    struct server server;
    server_start(&server, NULL);
    floop_promise *promises[200];
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        char path[32];
        snprintf(path, sizeof path, "/bytes/%zu", i * 100);
        promises[i] = floop_fetch(loop, url_of(&server, path), NULL);
    }
    const floop_result all = floop_run_until(floop_all(loop, promises, COUNT_OF(promises)));
    server_stop(&server);
    assert_int_equal(all.error, 0);
    for (size_t i = 0; i < all.size; i++)
        assert_pattern(all.items[i].pointer, i * 100);
    assert_in_range(server.connections, 2, 32);
}

TEST(destroy_ends_fetches_at_every_stage_and_closes_their_descriptors)
{
    destroy_loop();
    struct peer peer;
    const int before = count_descriptors();
    peer_start(&peer, PEER_STALLS, HALF_A_BODY);
    loop = use_loop(NULL);
    struct watcher receiving = {0};
    struct watcher unstarted = {0};
    floop_then(fetch_watched(loop, peer.url, &receiving), log_result, log_result, label("a"));
    assert_ok(floop_run(loop));
    floop_then(fetch_watched(loop, peer.url, &unstarted), log_result, log_result, label("b"));
    destroy_loop();
    peer_stop(&peer);
    assert_log("");
    assert_int_equal(receiving.releases, 1);
    assert_int_equal(unstarted.releases, 1);
    assert_true(count_descriptors() <= before); /* the shared server may close some */
}

static floop_result await_a_fetch(floop *loop, void *url)
{
    note("%s", describe(floop_await(floop_fetch(loop, url, NULL))));
    return floop_nothing();
}

TEST(destroy_resumes_a_function_that_awaits_a_fetch)
{
    floop_async(loop, await_a_fetch, label(local("/hello")));
    destroy_loop();
    assert_log("!ECANCELED");
}

TEST(response_can_outlive_its_loop)
{
    const floop_result kept =
        floop_result_retain(floop_run_until(floop_fetch(loop, local("/hello"), NULL)));
    destroy_loop();
    assert_string_equal(floop_response_header(kept.pointer, "Content-Type"), "text/plain");
    floop_result_release(kept);
}

static void *fetch_on_own_loop(void *url)
{
    floop *loop = floop_create(NULL);
    const int error = floop_run_until(floop_fetch(loop, url, NULL)).error;
    floop_destroy(loop);
    return error ? NULL : url;
}

TEST(each_loop_has_connections_of_its_own)
{
    void *url = label(local("/hello"));
    floop_promise *pending = floop_fetch(loop, url, NULL);
    assert_non_null(fetch_on_own_loop(url));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fetch_on_own_loop, url), 0);
    assert_int_equal(floop_run_until(pending).error, 0);
    void *fetched = NULL;
    pthread_join(thread, &fetched);
    assert_non_null(fetched);
}

enum {
    CROWD = 1100 /* more than an abort ends before it returns */
};

static void bind_crowd(floop *loop, floop_signal *signal)
{
    for (int i = 0; i < CROWD; i++)
        assert_ok(floop_bind(loop, floop_register(loop, &(floop_registration){0}), signal));
}

TEST(large_abort_sends_no_request_and_rejects_in_order)
{
    static int turns[40];
    struct script script;
    script_start(&script, NULL, STEPS({ANSWER_OK, .times = (int)COUNT_OF(turns)}));
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(controller);
    bind_crowd(loop, signal);
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        turns[i] = (int)i;
        floop_catch(floop_fetch(loop, script.url, OPTIONS(.signal = signal)), check_abort_turn,
                    &turns[i]);
    }
    floop_abort(controller);
    assert_ok(floop_run(loop));
    script_stop(&script);
    assert_int_equal(aborts_seen, COUNT_OF(turns));
    assert_int_equal(script.count, 0);
    floop_controller_release(controller);
}

TEST(large_abort_ends_a_streamed_fetch_at_once)
{
    floop_controller *controller = floop_controller_create(loop);
    floop_signal *signal = floop_controller_signal(controller);
    struct watcher watcher = {0};
    bind_crowd(loop, signal);
    const floop_id body =
        get_stream(loop, local("/bytes/1000"),
                   OPTIONS(.signal = signal, .data = &watcher, .release = release_watcher));
    floop_abort(controller);
    assert_int_equal(watcher.releases, 1);
    size_t count = 0;
    assert_int_equal(read_pattern_to_end(loop, body, &count).error, FLOOP_EABORTED);
    floop_controller_release(controller);
}
