/* Each allocation, id and promise of the fetch add-on is refused in turn. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <curl/curl.h>

#include "fetching.h"
#include "names.h"
#include "shortage.h"

enum {
    EACH_OF_LIBCURL = 400,
    BODY_SIZE = 100000 /* which the paths below spell too */
};

static struct server server;
static pid_t server_process;
static floop_descriptor to_server;

int judge_name(const char *name)
{
    return 0;
}

static void stop_server(void)
{
    close(to_server);
    waitpid(server_process, NULL, 0);
}

/* The server has its own process, so that its sockets are not counted as ours. */
__attribute__((constructor)) static void start_server(void)
{
    floop_descriptor ends[2];
    make_socket_pair(ends);
    server_process = fork();
    close(ends[server_process == 0]);
    to_server = ends[server_process != 0];
    if (server_process == 0) {
        server_start(&server, NULL);
        send_text(to_server, server.origin);
        socket_is_readable(to_server, -1);
        _exit(0);
    }
    assert_true(read(to_server, server.origin, sizeof server.origin - 1) > 0);
    assert_int_equal(atexit(stop_server), 0);
}

static const char *url_for(const char *path)
{
    return url_of(&server, path);
}

static const char *url_by_name(const char *host, const char *path)
{
    static char url[128];
    snprintf(url, sizeof url, "http://%s%s", host, strrchr(url_for(path), ':'));
    return url;
}

static void ignore_progress(floop *loop, const floop_fetch_progress *progress, void *data)
{
}

static floop_fetch_options owning(floop_fetch_options options)
{
    options.progress = ignore_progress;
    options.release = release_owned;
    return options;
}

/* Returns the response, or NULL. */
static const floop_response *await_response(floop_promise *promise)
{
    if (promise)
        expect_release();
    const floop_result result = floop_await(promise);
    return fulfilled(result) ? result.pointer : NULL;
}

static floop_result post_and_follow(floop *loop, void *directory)
{
    floop_signal *signal = floop_signal_timeout(loop, 1000);
    if (!made(signal))
        return floop_nothing();
    const floop_fetch_options options =
        owning((floop_fetch_options){.headers = FLOOP_HEADERS("X-Level: 3"),
                                     .body = "score",
                                     .body_size = 5,
                                     .signal = signal,
                                     .timeout_ms = 1000});
    const floop_response *response =
        await_response(floop_fetch(loop, url_for("/redirect/307?to=/echo"), &options));
    if (response && strstr(response->body, "X-Level: 3") && strstr(response->body, "score"))
        note("echoed");
    return floop_nothing();
}

static floop_result fetch_two_by_name(floop *loop, void *directory)
{
    const floop_fetch_options options = owning((floop_fetch_options){0});
    floop_promise *first = floop_fetch(loop, url_by_name("game.test", "/gzip/100000"), &options);
    if (!made(first))
        return floop_nothing();
    floop_promise *fetches[] = {floop_fetch(loop, url_for("/chunks/100000"), &options), first};
    for (size_t i = 0; i < COUNT_OF(fetches); i++) {
        const floop_response *response = await_response(fetches[i]);
        if (response)
            assert_pattern(response, BODY_SIZE);
    }
    return floop_nothing();
}

/* libcurl gives this name two addresses, and nobody listens on the first. */
static floop_result fetch_from_localhost(floop *loop, void *directory)
{
    const floop_fetch_options options = owning((floop_fetch_options){0});
    const floop_response *response =
        await_response(floop_fetch(loop, url_by_name("localhost", "/hello"), &options));
    if (response)
        note("%s", response->body);
    return floop_nothing();
}

static floop_result stream_a_body(floop *loop, void *directory)
{
    const floop_fetch_options options = owning((floop_fetch_options){0});
    const floop_response *response =
        await_response(floop_fetch_stream(loop, url_for("/gzip/100000"), &options));
    if (!response)
        return floop_nothing();
    const floop_id body = response->stream;
    size_t size = 0;
    for (floop_result piece;
         fulfilled(piece = floop_await(floop_stream_read(loop, body, NULL))) && piece.size;)
        size += piece.size;
    note("%d", (int)size);
    floop_cancel(loop, body);
    return floop_nothing();
}

static floop_result download_over_a_file(floop *loop, void *directory)
{
    const char *path = temp_path("file");
    assert_int_equal(fclose(open_plain_file(path, "w")), 0);
    const floop_fetch_options options = owning((floop_fetch_options){0});
    const bool is_saved =
        await_response(floop_download(loop, url_for("/bytes/100000"), path, &options));
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    require(status.st_size == (is_saved ? BODY_SIZE : 0), "the file must be whole", "");
    return floop_nothing();
}

static floop_result abort_a_fetch(floop *loop, void *directory)
{
    floop_controller *controller = floop_controller_create(loop);
    if (!made(controller))
        return floop_nothing();
    const floop_fetch_options options =
        owning((floop_fetch_options){.signal = floop_controller_signal(controller)});
    floop_promise *promise = floop_fetch(loop, url_for("/hello"), &options);
    if (made(promise)) {
        expect_release();
        floop_abort(controller);
        if (rejected(floop_await(promise), FLOOP_EABORTED))
            note("aborted");
    }
    floop_controller_release(controller);
    return floop_nothing();
}

static const struct scene scenes[] = {
    {"a post", post_and_follow, "echoed"},
    {"two fetches", fetch_two_by_name, ""},
    {"two addresses", fetch_from_localhost, "hello"},
    {"a streamed body", stream_a_body, "100000"},
    {"a download", download_over_a_file, ""},
    {"an abort", abort_a_fetch, "aborted"},
    {0},
};

static bool counts_libcurl;

static void *allocate(size_t size)
{
    return counts_libcurl ? heap_allocate(size) : malloc(size);
}

static void release(void *block)
{
    (counts_libcurl ? heap_release : free)(block);
}

static void *reallocate(void *block, size_t size)
{
    return (counts_libcurl ? heap_reallocate : realloc)(block, size);
}

static void *allocate_zeroed(size_t count, size_t size)
{
    void *block = allocate(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

static char *copy_text(const char *text)
{
    char *copy = allocate(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

__attribute__((constructor)) static void start_libcurl(void)
{
    curl_global_init_mem(CURL_GLOBAL_DEFAULT, allocate, release, reallocate, copy_text,
                         allocate_zeroed);
}

TEST(fetch_add_on_survives_any_allocation_failing)
{
    sweep_memory(scenes, HEAP_FAIL_ONE);
    sweep_memory(scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(fetch_add_on_survives_meeting_a_limit_at_any_point)
{
    sweep_limit(scenes, FLOOP_LIMIT_IDS);
    sweep_limit(scenes, FLOOP_LIMIT_PROMISES);
}

static bool is_any_error(int code, const char *message)
{
    return true;
}

/* libcurl takes some of its failures for a bad URL or an unknown host, so any error will do. It may
 * also drop a URL's query in silence, so the first scene is left out. */
TEST(fetch_add_on_survives_any_allocation_of_libcurl_failing)
{
    struct hardship hardship = lack_of_memory(HEAP_FAIL_ONE);
    hardship.explains = is_any_error;
    hardship.each_in_turn = EACH_OF_LIBCURL;
    counts_libcurl = true;
    assert_true(sweep(scenes + 1, &hardship) > 0);
    counts_libcurl = false;
}
