/* The phases of a turn, and when poll sleeps. */
#include "device.h"
#include "example.h"
#include "narrate.h"

static void slow_callback(floop *loop)
{
    say(loop, "the I/O callback works for 10 ms");
    work_for(loop, 10);
}

static void late_timer(floop *loop)
{
    say(loop, "sets a timeout of 100 ms; I/O will complete at 95 ms");
    floop_set_timeout(loop, on_timeout, 100, NULL);
    when_device_is_ready(loop, 95, slow_callback);
}

static void timeout_and_immediate(floop *loop)
{
    say(loop, "asks for a timeout of 0 and an immediate");
    floop_set_timeout(loop, on_timeout, 0, NULL);
    floop_set_immediate(loop, on_immediate, NULL);
}

static void timeout_and_immediate_then_work(floop *loop)
{
    timeout_and_immediate(loop);
    say(loop, "works for 2 ms, so the timeout is due");
    work_for(loop, 2);
}

static void from_io(floop *loop)
{
    when_device_is_ready(loop, 1, timeout_and_immediate_then_work);
}

static void count_sleeps(floop *loop, void *data)
{
    floop_stats stats;
    floop_get_stats(loop, &stats);
    say(loop, "sleeps so far: %llu", (unsigned long long)stats.sleeps);
}

static void no_sleep(floop *loop)
{
    say(loop, "asks for an immediate");
    floop_set_immediate(loop, count_sleeps, NULL);
}

static void one_sleep(floop *loop)
{
    say(loop, "sets a timeout of 100 ms");
    floop_set_timeout(loop, count_sleeps, 100, NULL);
}

static void nothing_left(floop *loop)
{
    say(loop, "sets a timeout of an hour that does not keep the loop alive");
    floop_keep_alive(loop, floop_set_timeout(loop, on_timeout, 3600e3, NULL), false);
}

const struct example phase_examples[] = {
    {.name = "late-timer",
     .rule = "A delay is a minimum: a callback that is running is never interrupted.",
     .start = late_timer},
    {.name = "from-io",
     .rule = "Check follows poll, so after I/O an immediate beats every timer.",
     .start = from_io,
     .options.clamp = FLOOP_CLAMP_NODE},
    {.name = "quick-main",
     .rule = "With Node's 1 ms clamp, the immediate wins if the loop starts within 1 ms.",
     .start = timeout_and_immediate,
     .options.clamp = FLOOP_CLAMP_NODE},
    {.name = "slow-main",
     .rule = "If the loop starts later than that, the timeout wins: timers come before check.",
     .start = timeout_and_immediate_then_work,
     .options.clamp = FLOOP_CLAMP_NODE},
    {.name = "no-sleep",
     .rule = "While an immediate is queued, poll does not sleep.",
     .start = no_sleep,
     .needs_real_time = true},
    {.name = "one-sleep",
     .rule = "With nothing to run, poll sleeps until the next timer, in one wait.",
     .start = one_sleep,
     .needs_real_time = true},
    {.name = "nothing-left",
     .rule = "When nothing is left to wait for, the run returns.",
     .start = nothing_left},
    {0},
};
