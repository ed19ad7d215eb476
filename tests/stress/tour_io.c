#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tour.h"

enum {
    PATH_SIZE = 256,
    LARGE = 16 << 20, /* more than a socket takes at once */
};

static char zeros[LARGE];

static const char *in_directory(char *path, const char *directory, const char *name)
{
    snprintf(path, PATH_SIZE, "%s/%s", directory, name);
    return path;
}

static bool await_bytes(floop_promise *promise)
{
    const floop_result result = floop_await(promise);
    if (!fulfilled(result))
        return false;
    note("%s", result.bytes);
    return true;
}

static floop_result note_chunk(floop *loop, const floop_chunk *chunk, void *data)
{
    note("%.*s", (int)chunk->size, chunk->bytes);
    return floop_follow(floop_yield(loop));
}

static floop_result use_files(floop *loop, void *directory)
{
    char path[PATH_SIZE];
    in_directory(path, directory, "save");
    floop_signal *signal = floop_signal_timeout(loop, 1000);
    if (!made(signal) || !fulfilled(floop_await(floop_write_file(loop, path, "ab", 2, signal))))
        return floop_nothing();

    fulfilled(floop_await(floop_append_file(loop, path, "cd", 2, signal)));
    await_bytes(floop_read_file(loop, path, signal));
    fulfilled(floop_await(floop_read_chunks(loop, path, 3, note_chunk, NULL, signal)));
    fulfilled(floop_await(floop_stat(loop, path, signal)));
    fulfilled(floop_await(floop_list_directory(loop, directory, signal)));
#ifndef _WIN32 /* Windows has no file whose size is unknown. */
    fulfilled(floop_await(floop_read_file(loop, "/proc/self/status", signal)));
#endif
    in_directory(path, directory, "missing");
    rejected(floop_await(floop_read_file(loop, path, signal)), -ENOENT);
    return floop_nothing();
}

static floop_result use_a_tree(floop *loop, void *directory)
{
    const floop_directory_options parents = {.recursive = true};
    const floop_copy_options whole = {.recursive = true};
    const floop_remove_options all = {.recursive = true, .ignore_missing = true};
    /* The paths are relative, so that pinning them fails too. */
    char before[PATH_MAX];
    assert_non_null(getcwd(before, sizeof before));
    assert_int_equal(chdir(directory), 0);
    if (fulfilled(floop_await(floop_remove(loop, "tree", &all, NULL))) &&
        fulfilled(floop_await(floop_make_directory(loop, "tree/a/b", &parents, NULL))) &&
        fulfilled(floop_await(floop_append_file(loop, "tree/a/b/1", "leaf", 4, NULL))) &&
        fulfilled(floop_await(floop_copy(loop, "tree/a/b/1", "tree/a/2", NULL, NULL))) &&
        fulfilled(floop_await(floop_copy(loop, "tree/a", "tree/c", &whole, NULL))) &&
        fulfilled(floop_await(floop_copy(loop, "tree/a", "tree/c", &whole, NULL))) &&
        fulfilled(floop_await(floop_rename(loop, "tree/c", "tree/d", NULL, NULL))))
        await_bytes(floop_read_file(loop, "tree/d/b/1", NULL));
    assert_int_equal(chdir(before), 0);
    return floop_nothing();
}

static floop_result watch_a_file(floop *loop, void *directory)
{
    char path[PATH_SIZE];
    const floop_id watch = floop_watch_file(loop, in_directory(path, directory, "watched"));
    floop_promise *change = own(loop, watch) ? event_or_error(loop, watch, "change") : NULL;
    if (made(change) && fulfilled(floop_await(floop_append_file(loop, path, "a", 1, NULL))) &&
        fulfilled(floop_await(change)))
        note("changed");
    floop_cancel(loop, watch);
    return floop_nothing();
}

static floop_promise *change_or_trouble(floop *loop, floop_id watch)
{
    floop_promise *change = next_event(loop, watch, "change");
    floop_promise *error = change ? next_event(loop, watch, "error") : NULL;
    floop_promise *unreadable = error ? next_event(loop, watch, "unreadable") : NULL;
    return unreadable ? floop_race(loop, FLOOP_PROMISES(change, error, unreadable)) : NULL;
}

static floop_result watch_a_tree(floop *loop, void *directory)
{
    char inner[PATH_SIZE];
    char path[PATH_SIZE];
    in_directory(inner, directory, "inner");
    in_directory(path, directory, "inner/new");
    const floop_watch_tree_options options = {.skip = (const char *const[]){"*.o", NULL}};
    const floop_id watch = floop_watch_tree(loop, directory, &options);
    floop_promise *next = own(loop, watch) ? event_or_error(loop, watch, "ready") : NULL;
    bool goes_on = made(next) && fulfilled(floop_await(next));
#ifdef _WIN32
    assert_int_equal(mkdir(inner) + fclose(open_plain_file(path, "w")), 0);
#else
    assert_int_equal(mkdir(inner, 0700) + symlink("nowhere", path), 0);
#endif
    for (int i = 0; goes_on && i < 2; i++) {
        next = change_or_trouble(loop, watch);
        floop_result change = {0};
        goes_on = made(next) && fulfilled(change = floop_await(next));
        if (goes_on)
            note("%s", ((const floop_change *)change.pointer)->relative);
    }
    floop_cancel(loop, watch);
    assert_int_equal(unlink(path) + rmdir(inner), 0);
    return floop_nothing();
}

static void talk(floop *loop, floop_id client, floop_id peer)
{
    if (!worked(floop_tcp_write(loop, peer, "hello\n", 6)) || !worked(floop_tcp_end(loop, peer)) ||
        !await_bytes(floop_stream_read_line(loop, client, NULL)) ||
        !worked(floop_tcp_set_no_delay(loop, client, false)) ||
        !worked(floop_tcp_write(loop, client, zeros, LARGE)))
        return;
    floop_promise *flushed = floop_tcp_flush(loop, client, NULL);
    if (made(flushed) && fulfilled(floop_await(floop_tcp_read(loop, peer, NULL))) &&
        worked(floop_tcp_destroy(loop, client)) && rejected(floop_await(flushed), FLOOP_EABORTED))
        note("cut");
}

static floop_result use_tcp(floop *loop, void *data)
{
    floop_address address;
    floop_result client = {0};
    floop_result peer = {0};
    const floop_id server = floop_tcp_listen(loop, "127.0.0.1", 0, NULL);
    if (own(loop, server) && worked(floop_local_address(loop, server, &address))) {
        own(loop, floop_on(loop, server, "listening", log_event, label("listening")));
        floop_promise *outcome =
            floop_race(loop, FLOOP_PROMISES(next_event(loop, server, "connection"),
                                            next_event(loop, server, "error")));
        if (made(outcome) &&
            fulfilled(client =
                          floop_await(floop_tcp_connect(loop, "127.0.0.1", address.port, NULL))) &&
            fulfilled(peer = floop_await(outcome)))
            talk(loop, client.id, peer.id);
    }
    floop_cancel(loop, server);
    if (client.id && !client.error)
        floop_tcp_destroy(loop, client.id);
    if (peer.id && !peer.error)
        floop_cancel(loop, peer.id);
    return floop_nothing();
}

static floop_result use_udp(floop *loop, void *data)
{
    floop_address address;
    const floop_id socket = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    if (own(loop, socket) && worked(floop_local_address(loop, socket, &address))) {
        floop_promise *outcome =
            floop_race(loop, FLOOP_PROMISES(next_event(loop, socket, "message"),
                                            next_event(loop, socket, "error")));
        if (made(outcome) &&
            worked(floop_udp_send(loop, socket, address.ip, address.port, "ping", 4)))
            await_bytes(outcome);
    }
    floop_cancel(loop, socket);
    return floop_nothing();
}

static floop_result look_up_a_literal(floop *loop, void *data)
{
    const floop_result addresses = floop_await(floop_lookup(loop, "127.0.0.1", NULL));
    if (fulfilled(addresses))
        note("%s", describe(addresses));
    return floop_nothing();
}

static floop_result work(floop_work *self, void *data)
{
    floop_work_progress(self, 1);
    return floop_text("done");
}

static void note_progress(floop *loop, double progress, void *data)
{
    note("%g", progress);
}

static floop_result use_the_pool(floop *loop, void *data)
{
    floop_promise *done = floop_run_work_with_progress(loop, work, note_progress, NULL, NULL);
    if (made(done) && worked(floop_promise_on_release(done, release_owned)))
        expect_release();
    await_bytes(done);
    return floop_nothing();
}

static void note_signal(floop *loop, int number, void *data)
{
    note("signal");
}

static floop_result hear_a_signal(floop *loop, void *data)
{
#ifdef _WIN32 /* There a signal comes only from the console, on a thread of its own. */
#define HEARD ""
    own(loop, floop_on_os_signal(loop, SIGBREAK, note_signal, NULL));
#else
#define HEARD "signal"
    if (own(loop, floop_on_os_signal(loop, SIGUSR1, note_signal, NULL)))
        assert_int_equal(raise(SIGUSR1), 0);
#endif
    fulfilled(floop_await(floop_sleep(loop, 5, NULL)));
    return floop_nothing();
}

const struct scene io_scenes[] = {
    {"files", use_files, "abcd abc d"},
    {"a tree", use_a_tree, "leaf"},
    {"a file watch", watch_a_file, "changed"},
    {"a tree watch", watch_a_tree, "inner inner/new"},
    {"TCP", use_tcp, "listening hello cut"},
    {"UDP", use_udp, "ping"},
    {"look-up", look_up_a_literal, "=[=127.0.0.1]"},
    {"pool work", use_the_pool, "1 done"},
    {"OS signals", hear_a_signal, HEARD},
    {0},
};
