#include <signal.h>

#include "kit.h"

static void log_signal(floop *loop, int number, void *data)
{
    assert_int_equal(floop_current_phase(loop), FLOOP_PHASE_POLL);
    note("%s=%d", (const char *)data, number);
}

TEST(signal_runs_each_of_its_callbacks_as_a_task)
{
    floop_on_os_signal(loop, SIGTERM, log_signal, label("a"));
    floop_on_os_signal(loop, SIGHUP, log_signal, label("other"));
    raise(SIGTERM);
    assert_log("");
    run_until_logged(loop, "a=15");
    assert_log("a=15");
}

static void count_signal(floop *loop, int number, void *data)
{
    count_call(loop, data);
}

TEST(every_delivery_reaches_every_callback)
{
    static int calls;
    floop_on_os_signal(loop, SIGUSR1, count_signal, &calls);
    floop_on_os_signal(loop, SIGUSR1, count_signal, &calls);
    for (int i = 0; i < 100; i++)
        raise(SIGUSR1);
    run_until_true(loop, calls == 200);
}

TEST(signal_keeps_the_loop_alive_only_on_request)
{
    const floop_id id = floop_on_os_signal(loop, SIGTERM, log_signal, label("a"));
    assert_false(floop_is_alive(loop));
    assert_ok(floop_keep_alive(loop, id, true));
    assert_true(floop_is_alive(loop));
}

TEST(cancel_drops_a_caught_signal_and_restores_the_old_action)
{
    signal(SIGTERM, SIG_IGN);
    const floop_id id = floop_on_os_signal(loop, SIGTERM, log_signal, label("a"));
    assert_ok(floop_on_release(loop, id, log_release));
    raise(SIGTERM);
    assert_true(floop_cancel(loop, id));
    floop_set_timeout(loop, do_nothing, 10, NULL);
    assert_ok(floop_run(loop));
    assert_log("~a");
    assert_true(signal(SIGTERM, SIG_DFL) == SIG_IGN);
}

TEST(destroy_copes_with_a_signal_that_was_not_delivered)
{
    floop_on_os_signal(loop, SIGTERM, log_signal, label("a"));
    raise(SIGTERM);
    destroy_loop();
    assert_log("");
}

TEST(signal_that_cannot_be_a_task_is_refused)
{
    static const int numbers[] = {0, -1, 1000, SIGKILL, SIGSTOP, SIGSEGV, SIGFPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_refused(floop_on_os_signal(loop, numbers[i], log_signal, NULL), FLOOP_EINVAL,
                       "signal");
    assert_refused(floop_on_os_signal(loop, SIGTERM, NULL, NULL), FLOOP_EINVAL, "NULL");

    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_IDS, 1));
    floop_set_immediate(loop, do_nothing, NULL);
    assert_refused(floop_on_os_signal(loop, SIGSEGV, log_signal, NULL), FLOOP_EINVAL, "signal");
}
