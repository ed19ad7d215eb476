#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "pipe_kit.h"

static void echo(floop *loop, const floop_event *event, void *data)
{
    assert_ok(floop_stream_write(loop, event->source, event->detail.bytes, event->detail.size));
}

static void welcome(floop *loop, const floop_event *event, void *data)
{
    note("visitor");
    floop_on(loop, event->detail.id, "data", echo, NULL);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

TEST(echo_works_and_the_file_goes_with_the_server)
{
    const char *path = temp_path("socket");
    const floop_id server = floop_ipc_listen(loop, path, NULL);
    floop_on(loop, server, "connection", welcome, NULL);
    const floop_id client = settle(loop, floop_ipc_connect(loop, path, NULL)).id;
    assert_ok(floop_stream_write(loop, client, "hello\n", 6));
    assert_ok(floop_stream_end(loop, client));
    assert_string_equal(next_line(loop, client), "=hello");
    assert_string_equal(next_line(loop, client), "=nothing");
    assert_fails(floop_local_address(loop, server, &(floop_address){0}), FLOOP_EINVAL,
                 "no address");
    floop_cancel(loop, server);
    assert_false(exists(path));
    assert_ok(floop_run(loop));
    assert_log("visitor");
}

TEST(socket_that_a_crash_has_left_is_replaced_but_nothing_else_is)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", temp_path("socket"));
    const char *path = address.sun_path;
    const int crashed = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(crashed, (struct sockaddr *)&address, sizeof address), 0);
    close(crashed);
    assert_error(settle(loop, floop_ipc_connect(loop, path, NULL)), -ECONNREFUSED, "refused", path);

    floop_on(loop, floop_ipc_listen(loop, path, NULL), "connection", welcome, NULL);
    assert_refused(floop_ipc_listen(loop, path, NULL), -EADDRINUSE, path);
    assert_ok(floop_run_for(loop, 1));
    assert_log("");
    assert_true(exists(path));

    const char *file = make_file("notes", "keep");
    assert_refused(floop_ipc_listen(loop, file, NULL), -EADDRINUSE, file);
    assert_string_equal(contents_of(file), "keep");
}

TEST(server_leaves_the_file_of_its_successor)
{
    const char *path = temp_path("socket");
    const floop_id first = floop_ipc_listen(loop, path, NULL);
    assert_int_equal(unlink(path), 0);
    assert_true(floop_ipc_listen(loop, path, NULL));
    floop_cancel(loop, first);
    assert_true(exists(path));
    destroy_loop();
    assert_false(exists(path));
}

TEST(connections_past_the_backlog_wait_their_turn_in_any_directory)
{
    floop_promise *attempts[8];
    const int home = open(".", O_PATH);
    assert_int_equal(chdir(temp_path("")), 0);
    const floop_id server =
        floop_ipc_listen(loop, "socket", &(floop_ipc_listen_options){.backlog = 1});
    for (size_t i = 0; i < COUNT_OF(attempts); i++)
        attempts[i] = floop_ipc_connect(loop, "socket", NULL);
    floop_promise *impatient = floop_ipc_connect(loop, "socket", floop_signal_timeout(loop, 500));
    floop_promise *all = floop_promise_retain(floop_all(loop, attempts, COUNT_OF(attempts)));
    assert_int_equal(fchdir(home), 0);
    close(home);
    assert_result(floop_run_until(impatient), "!ETIMEDOUT");
    floop_on(loop, server, "connection", welcome, NULL);
    assert_int_equal(floop_run_until(all).size, COUNT_OF(attempts));
    floop_promise_release(all);
    floop_cancel(loop, server);
    assert_false(exists(temp_path("socket")));
}

TEST(bad_paths_and_options_are_named)
{
    char too_long[109] = "";
    memset(too_long, 'x', sizeof too_long - 1);
    const char *missing = temp_path("missing/socket");
    assert_refused(floop_ipc_listen(loop, too_long, NULL), -ENAMETOOLONG, "limit of 107");
    assert_error(settle(loop, floop_ipc_connect(loop, too_long, NULL)), -ENAMETOOLONG, "too long",
                 too_long);
    assert_refused(floop_ipc_listen(loop, missing, NULL), -ENOENT, missing);
    assert_error(settle(loop, floop_ipc_connect(loop, missing, NULL)), -ENOENT, "no such", missing);
    assert_refused(floop_ipc_listen(loop, "", NULL), FLOOP_EINVAL, "empty");
    assert_refused(floop_ipc_listen(loop, NULL, NULL), FLOOP_EINVAL, "NULL");
    assert_refused(floop_ipc_listen(loop, missing, &(floop_ipc_listen_options){.backlog = -1}),
                   FLOOP_EINVAL, "backlog");
    assert_refused(floop_ipc_listen(loop, missing, &(floop_ipc_listen_options){.reserved = {loop}}),
                   FLOOP_EINVAL, "reserved");
}
