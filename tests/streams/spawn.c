#include <stdlib.h>
#include <unistd.h>

#include "child_kit.h"

static const floop_process_options with_pipes = {.input = FLOOP_STDIO_PIPE,
                                                 .output = FLOOP_STDIO_PIPE};

TEST(exit_code_or_signal_fulfils_the_promise)
{
    const floop_exit *end = exit_of(loop, floop_spawn(loop, TOOL("exit", "0"), NULL, NULL));
    assert_true(end->ok && end->code == 0 && end->signal_number == 0);
    assert_string_equal(end->output, "");
    end = exit_of(loop, floop_spawn(loop, TOOL("exit", "3"), NULL, NULL));
    assert_true(!end->ok && end->code == 3 && end->signal_number == 0);
    floop_child child;
    floop_promise *ended = floop_spawn(loop, TOOL("hang"), NULL, &child);
    assert_ok(floop_kill(loop, child.id, SIGKILL));
    end = exit_of(loop, ended);
    assert_true(!end->ok && end->code == -1 && end->signal_number == SIGKILL);
    assert_true(is_childless());
}

TEST(child_answers_through_its_streams_and_leaves_no_descriptor)
{
    const int descriptors = count_descriptors();
    floop_child cat;
    floop_promise *ended = floop_promise_retain(floop_spawn(loop, TOOL("cat"), &with_pipes, &cat));
    assert_true(cat.pid > 0 && cat.errors == 0);
    assert_ok(floop_stream_write(loop, cat.input, "one\n", 4));
    assert_string_equal(next_line(loop, cat.output), "=one");
    assert_ok(floop_stream_end(loop, cat.input));
    assert_string_equal(next_line(loop, cat.output), "=nothing");
    assert_true(exit_of(loop, ended)->ok);
    floop_promise_release(ended);
    assert_int_equal(count_descriptors(), descriptors);
}

static void count_line(floop *loop, const floop_event *event, void *data)
{
    ++*(int *)data;
}

TEST(listeners_have_heard_everything_when_the_promise_fulfils)
{
    int lines = 0;
    floop_child child;
    floop_promise *ended = floop_spawn(loop, TOOL("count", "5000"), &with_pipes, &child);
    floop_on(loop, child.output, "line", count_line, &lines);
    assert_true(exit_of(loop, ended)->ok);
    assert_int_equal(lines, 5000);
}

TEST(output_outlives_the_child_and_lets_the_loop_end)
{
    floop_child child;
    floop_spawn(loop, TOOL("say", "late"), &with_pipes, &child);
    assert_ok(floop_run(loop));
    assert_true(is_childless());
    assert_fails(floop_stream_write(loop, child.input, "x", 1), FLOOP_ESTALE, "closed");
    assert_fails(floop_kill(loop, child.id, SIGTERM), FLOOP_ESTALE, "has ended");
    assert_string_equal(next_line(loop, child.output), "=late");
}

TEST(grandchild_that_holds_the_pipe_does_not_hold_up_the_promise)
{
    floop_child child;
    floop_promise *ended =
        floop_spawn(loop, TOOL("start", "cat", "then", "say", "bye"), &with_pipes, &child);
    floop_on(loop, child.output, "line", log_detail, NULL);
    assert_true(exit_of(loop, ended)->ok);
    assert_log("line=bye");
    assert_ok(floop_run(loop));
}

static void dawdle(floop *loop, const floop_event *event, void *data)
{
    usleep(1000);
}

TEST(grandchild_that_floods_the_pipe_does_not_hold_it_up_either)
{
    floop_child child;
    floop_promise *ended =
        floop_spawn(loop, TOOL("start", "flood", "then", "read"), &with_pipes, &child);
    floop_promise_retain(ended);
    assert_string_equal(next_line(loop, child.output), "=y");
    floop_on(loop, child.output, "data", dawdle, NULL);
    assert_ok(floop_stream_write(loop, child.input, "\n", 1));
    assert_true(exit_of(loop, ended)->ok);
    floop_promise_release(ended);
}

TEST(kill_sends_any_signal_that_the_system_has)
{
    floop_child child;
    floop_promise *ended =
        start_until_ready(loop, TOOL("say", "ready", "read"), (floop_process_options){0}, &child);
    assert_fails(floop_kill(loop, child.id, 1000), -EINVAL, "signal 1000 to " TOOL_PATH);
    assert_fails(floop_kill(loop, child.input, SIGTERM), FLOOP_EINVAL, "floop_spawn");
    assert_ok(floop_kill(loop, child.id, 0));
#ifdef _WIN32
    const int number = SIGTERM;
    assert_fails(floop_kill(loop, child.id, SIGINT), FLOOP_ENOTSUP, "signal 2");
    assert_fails(floop_kill(loop, child.id, SIGBREAK), FLOOP_ENOTSUP, "signal 21");
#else
    const int number = SIGHUP;
#endif
    assert_ok(floop_kill(loop, child.id, number));
    assert_int_equal(exit_of(loop, ended)->signal_number, number);
    floop_promise_release(ended);
}

#ifndef _WIN32 /* Windows cannot ask a child to end, unless it leads a group. */
TEST(abort_asks_first_and_rejects_once_the_child_has_gone)
{
    floop_child child;
    floop_signal *timeout = floop_signal_timeout(loop, 10);
    floop_promise *ended =
        start_until_ready(loop, TOOL("last-words", "bye", "say", "ready", "hang"),
                          (floop_process_options){.signal = timeout}, &child);
    assert_ok(floop_kill(loop, child.id, SIGSTOP));
    assert_ok(floop_run_for(loop, 10));
    assert_result(settle(loop, ended), "!ETIMEDOUT");
    floop_promise_release(ended);
    assert_true(is_childless());
    assert_string_equal(next_line(loop, child.output), "=bye");
}

TEST(child_that_ignores_the_request_is_killed_after_its_grace)
{
    floop_child child;
    const floop_process_options options = {.signal = floop_signal_timeout(loop, 10),
                                           .grace_ms = 300};
    floop_promise *ended =
        start_until_ready(loop, TOOL("deaf", "say", "ready", "cat"), options, &child);
    assert_ok(floop_run_for(loop, 309));
    assert_ok(floop_stream_write(loop, child.input, "alive\n", 6));
    assert_string_equal(next_line(loop, child.output), "=alive");
    assert_result(floop_run_until(ended), "!ETIMEDOUT");
    assert_ms(floop_now(loop), 310);
    floop_promise_release(ended);
    assert_true(is_childless());
}
#endif

TEST(abort_of_a_group_ends_what_the_child_has_started)
{
    floop_child child;
    const floop_process_options options = {.signal = floop_signal_timeout(loop, 10), .group = true};
    floop_promise *ended = start_until_ready(
        loop, TOOL("start", "deaf", "say", "ready", "hang", "then", "hang"), options, &child);
    assert_result(floop_run_until(ended), "!ETIMEDOUT");
    floop_promise_release(ended);
    assert_string_equal(next_line(loop, child.output), "=nothing");
}

/* The command ends only when its pipes do, and what the child has started holds them. */
TEST(leftovers_are_killed_once_the_child_has_ended_by_itself)
{
    const floop_process_options options = {.kill_leftovers = true};
    const floop_result ended = floop_run_until(
        floop_run_command(loop, TOOL("start", "hang", "then", "say", "done"), &options));
    assert_ok(ended.error);
    const floop_exit *exit = ended.pointer;
    assert_true(exit->ok);
    assert_contains(exit->output, "done");
}

#ifndef _WIN32 /* Wine cannot send Ctrl-Break, so programs.c stands in for that. */
TEST(rest_of_a_group_gets_its_grace_and_is_heard_to_the_end)
{
    floop_child child;
    floop_controller *controller = floop_controller_create(loop);
    const floop_process_options options = {.signal = floop_controller_signal(controller),
                                           .group = true};
    floop_promise *ended = start_until_ready(
        loop, TOOL("start", "last-words", "tidy", "say", "ready", "hang", "then", "hang"), options,
        &child);
    floop_on(loop, child.output, "line", log_detail, NULL);
    floop_abort(controller);
    assert_result(settle(loop, ended), "!EABORTED");
    assert_log("line=tidy");
    floop_promise_release(ended);
    floop_controller_release(controller);
}
#endif

TEST(cancel_and_destroy_kill_the_child_and_leave_no_zombie)
{
    share_a_console(loop);
    floop_child child;
    floop_promise *ended = floop_spawn(loop, TOOL("hang"), NULL, &child);
    floop_cancel(loop, child.id);
    assert_result(settle(loop, ended), "!EABORTED");
    run_until_true(loop, is_childless());
    floop_spawn(loop, TOOL("hang"), &with_pipes, &child);
    destroy_loop();
    assert_true(is_childless());
}

TEST(detached_child_outlives_the_loop_and_is_still_reaped)
{
    floop_child child;
    floop_promise_release(start_until_ready(loop, TOOL("say", "ready", "hang"),
                                            (floop_process_options){.detached = true}, &child));
    floop_cancel(loop, child.output);
    assert_ok(floop_run(loop));
    loop = use_loop(NULL);
#ifdef _WIN32
    assert_true(is_running((DWORD)child.pid));
    HANDLE process = OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)child.pid);
    assert_true(TerminateProcess(process, 1) && CloseHandle(process));
#else
    assert_int_equal(getsid(child.pid), child.pid);
    assert_int_equal(waitpid(child.pid, NULL, WNOHANG), 0);
    kill(child.pid, SIGKILL);
#endif
    run_until_true(loop, is_childless());
}

#ifndef _WIN32 /* On Windows a status cannot be taken away. */
TEST(child_of_the_programs_own_keeps_its_status)
{
    FILE *own = popen("exit 7", "r"); // NOLINT(cert-env33-c)
    assert_true(exit_of(loop, floop_spawn(loop, TOOL("exit", "0"), NULL, NULL))->ok);
    const int status = pclose(own);
    assert_int_equal(WEXITSTATUS(status), 7);
}

TEST(ignored_sigchld_is_named_as_the_cause)
{
    (void)signal(SIGCHLD, SIG_IGN);
    const floop_result result = settle(loop, floop_spawn(loop, TOOL("exit", "0"), NULL, NULL));
    (void)signal(SIGCHLD, SIG_DFL);
    assert_error(result, -ECHILD, "SIGCHLD", "tool");
}
#endif

TEST(input_bytes_and_inherited_output_need_no_stream)
{
    const char *path = make_file("output", "");
    const floop_descriptor file = open_to_change(path);
    const floop_descriptor saved = redirect(STDERR_FILENO, file);
    floop_promise *ended =
        floop_spawn(loop, TOOL("cat-to-errors"),
                    &(floop_process_options){.input_bytes = "abc", .input_size = 3}, NULL);
    put_back(STDERR_FILENO, saved);
    close_descriptor(file);
    assert_true(exit_of(loop, ended)->ok);
    assert_string_equal(contents_of(path), "abc");
    /* Under Wine the child's console holds the file for a moment. */
    run_until_true(loop, remove(path) == 0);
}

TEST(failure_to_start_is_known_at_once)
{
    floop_child child = {.pid = 1};
    floop_promise *ended = floop_spawn(loop, FLOOP_STRINGS("no-such-program"), &with_pipes, &child);
    assert_true(!child.id && !child.pid && !child.output);
    assert_last_error(-ENOENT, "no-such-program");
    assert_error(settle(loop, ended), -ENOENT, "no such file", "no-such-program");
    assert_error(settle(loop, floop_spawn(loop, TOOL("cat"), &with_pipes, NULL)), FLOOP_EINVAL,
                 "NULL", "floop_child");
#ifndef _WIN32 /* Windows has no limit on handles that a process could reach. */
    exhaust_descriptors();
    ended = floop_spawn(loop, TOOL("cat"), &with_pipes, &child);
    restore_descriptors();
    assert_error(settle(loop, ended), -EMFILE, "too many open files", "tool");
#endif
    assert_true(is_childless());
}
