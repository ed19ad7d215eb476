#include "scheduler/poll_phase.h"

#include "scheduler/inspect/tracing.h"
#include "scheduler/platform/shared_thread.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/io.h"
#include "scheduler/work_left.h"

/* How often virtual time lets the poller finish what one poll has started, before it jumps. */
enum {
    MOST_SETTLING_POLLS = 4
};

/* Deadlines closer together than this share a wake-up, as under the kernel's own timer slack. */
#define SHORTEST_SLEEP (50 * MICROSECOND)

int poll_phase_open(floop *loop)
{
    return poller_open(&loop->poll_phase.poller);
}

static nanos wake_time(const floop *loop)
{
    return nanos_min(next_work_time(loop), loop->run.end);
}

static ALWAYS_INLINE bool may_sleep(floop *loop)
{
    return loop->run.mode == RUN_WAITING && !loop->run.stopped && !loop->run.finishing &&
           wake_time(loop) > loop->timing.now && loop_is_alive(loop);
}

static bool clock_may_jump(const floop *loop)
{
    return loop->clock.is_virtual && !clock_is_held(loop) && wake_time(loop) != NEVER;
}

void poll_phase_set_alarm(floop *loop, nanos deadline)
{
    const bool is_real = deadline != NEVER && !loop->clock.is_virtual;
    poller_set_alarm(loop->poll_phase.poller, is_real ? loop->clock.origin + deadline : NEVER);
}

static nanos alarm_time(const floop *loop)
{
    return nanos_max(wake_time(loop), loop->poll_phase.asked_at + SHORTEST_SLEEP);
}

static bool set_alarm_at_bedtime(void *data)
{
    floop *loop = data;
    const bool sleeps = may_sleep(loop) && !clock_may_jump(loop);
    if (sleeps)
        poll_phase_set_alarm(loop, alarm_time(loop));
    return sleeps;
}

/* A host's dispatch never waits. */
static bool give_way(const floop *loop)
{
    return loop->run.mode == RUN_WAITING && poller_give_way(loop->poll_phase.poller);
}

bool poll_phase_give_way(floop *loop)
{
    if (!give_way(loop))
        return false;
    stack_clear(loop);
    timing_restart(loop);
    return true;
}

static void ask_kernel(floop *loop)
{
    /* A frame that is due runs first. */
    if (loop->next_frame.start_at > loop->timing.now)
        give_way(loop);
    poller_look(loop->poll_phase.poller);
    stack_clear(loop);
    timing_restart(loop);
    inputs_gather(loop);
}

static void sleep_in_kernel(floop *loop)
{
    const nanos began = loop->timing.now;
    tracing_begin(loop, "sleep");
    poller_expect_input(loop->poll_phase.poller, loop->inputs.count > 0);
    poller_sleep(loop->poll_phase.poller, set_alarm_at_bedtime, loop);
    stack_clear(loop);
    tracing_end(loop);
    timing_restart_after_sleep(loop);
    loop->poll_phase.sleeps++;
    loop->poll_phase.asleep_ms += nanos_to_ms(loop->timing.now - began);
    inputs_gather(loop);
}

static void poll_in_real_time(floop *loop)
{
    if (loop->inputs.count > 0 && may_sleep(loop))
        inputs_gather(loop);
    /* With memory left to give back, the next turn comes at once. */
    if (!loop->slab.may_shrink && may_sleep(loop))
        sleep_in_kernel(loop);
    else
        ask_kernel(loop);
}

static void poll_in_virtual_time(floop *loop)
{
    int polls = 0;
    do
        ask_kernel(loop);
    while (may_sleep(loop) && poller_needs_another_look(loop->poll_phase.poller) &&
           ++polls < MOST_SETTLING_POLLS);
    if (!may_sleep(loop))
        return;
    if (!clock_may_jump(loop)) {
        sleep_in_kernel(loop);
        return;
    }
    tracing_begin(loop, "sleep");
    clock_jump_to(loop, wake_time(loop));
    tracing_end(loop);
    timing_restart(loop);
}

void poll_phase_ask(floop *loop)
{
    struct poll_phase *polls = &loop->poll_phase;
    if (loop->clock.is_virtual)
        poll_in_virtual_time(loop);
    else
        poll_in_real_time(loop);
    polls->must_ask = false;
    if (queue_is_empty(&loop->queues, PLACE_PENDING))
        polls->deferred = 0;
    polls->asked_at = loop->timing.now;
    polls->asked_at_step = loop->steps.count;
}

void poll_phase_defer_rest(floop *loop)
{
    const unsigned count = io_defer_rest(loop);
    if (count > loop->poll_phase.deferred)
        loop->poll_phase.deferred = count;
}
