/* A timer on a time line that is restarted while it is due or running counts as newly set. */
#include "helpers.h"

static floop_id subject;

static void restart_in_0(floop *loop, void *data)
{
    assert_ok(floop_restart_timer(loop, subject, 0));
}

static void restart_in_5(floop *loop, void *data)
{
    floop_set_timeout(loop, log_time, 5, label("older"));
    assert_ok(floop_restart_timer(loop, subject, 5));
}

TEST(a_due_timer_that_is_restarted_loses_its_place_in_ties)
{
    floop_set_timeout(loop, restart_in_5, 10, NULL);
    subject = floop_timeline_set_timeout(new_timeline(loop), log_time, 10, label("restarted"));
    assert_ok(floop_run(loop));
    assert_log("older@15 restarted@15");
}

static void restart_and_set_immediate(floop *loop, void *data)
{
    restart_in_0(loop, NULL);
    floop_set_immediate(loop, log_time, label("immediate"));
}

TEST(a_due_timer_that_is_restarted_waits_for_the_next_turn)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    floop_set_timeout(loop, restart_and_set_immediate, 10, NULL);
    subject = floop_timeline_set_timeout(new_timeline(loop), log_time, 10, label("restarted"));
    assert_ok(floop_run(loop));
    assert_log("immediate@10 restarted@10");
}

static void restart_and_work(floop *loop, void *name)
{
    log_time(loop, name);
    if (floop_now(loop) > 10)
        return;
    assert_ok(floop_restart_timer(loop, subject, 5));
    floop_advance(loop, 20);
}

TEST(a_timer_that_restarts_itself_takes_its_place_by_that_call)
{
    subject = floop_timeline_set_timeout(new_timeline(loop), restart_and_work, 10, label("early"));
    floop_set_timeout(loop, log_time, 20, label("late"));
    assert_ok(floop_run(loop));
    assert_log("early@10 early@30 late@30");
}

static void work_and_restart(floop *loop, void *name)
{
    log_time(loop, name);
    if (floop_now(loop) > 10)
        return;
    floop_advance(loop, 20);
    restart_in_0(loop, NULL);
}

TEST(a_timer_that_is_restarted_after_a_run_is_up_leaves_the_turn_to_the_next_run)
{
    loop = use_clamp(FLOOP_CLAMP_NONE);
    subject = floop_timeline_set_timeout(new_timeline(loop), work_and_restart, 10, label("timer"));
    assert_ok(floop_run_for(loop, 15));
    floop_post_task(loop, log_time, NULL, label("task"));
    assert_ok(floop_run(loop));
    assert_log("timer@10 task@30 timer@30");
}
