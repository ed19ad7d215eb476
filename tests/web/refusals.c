/* What a page cannot do fails, and says so. */
#include <signal.h>

#include "support.h"

static void assert_rejected(floop_promise *promise, const char *words)
{
    const floop_result result = floop_run_until(promise);
    assert_int_equal(result.error, FLOOP_ENOTSUP);
    assert_contains(result.message, words);
}

TEST(sockets_are_refused)
{
    static const char words[] = "a web page cannot open sockets";
    assert_refused(floop_tcp_listen(loop, "127.0.0.1", 0, NULL), FLOOP_ENOTSUP, words);
    assert_refused(floop_udp_bind(loop, "127.0.0.1", 0, NULL), FLOOP_ENOTSUP, words);
    assert_refused(floop_ipc_listen(loop, temp_path("socket"), NULL), FLOOP_ENOTSUP, words);
    assert_rejected(floop_tcp_connect(loop, "127.0.0.1", 1, NULL), words);
    assert_rejected(floop_lookup(loop, "localhost", NULL), "a web page cannot look up");
}

TEST(processes_are_refused)
{
    static const char *const command[] = {"true", NULL};
    assert_rejected(floop_run_command(loop, command, NULL), "cannot start other programs");
    assert_rejected(floop_spawn(loop, command, NULL, NULL), "cannot start other programs");
}

static void never_signalled(floop *loop, int number, void *data)
{
    fail();
}

TEST(watches_signals_and_descriptors_are_refused)
{
    assert_refused(floop_watch_tree(loop, "/", NULL), FLOOP_ENOTSUP, "cannot watch files");
    assert_refused(floop_on_os_signal(loop, SIGINT, never_signalled, NULL), FLOOP_ENOTSUP,
                   "a web page cannot");
    assert_fails(floop_fd(loop), FLOOP_ENOTSUP, "floop_set_wake_callback");
    assert_refused(floop_stdin(loop), FLOOP_ENOTSUP, "web page");
}

TEST(standard_output_is_a_stream)
{
    const floop_id output = floop_stdout(loop);
    assert_ok(floop_stream_write(loop, output, "\n", 1));
    assert_ok(floop_run_until(floop_stream_flush(loop, output, NULL)).error);
}
