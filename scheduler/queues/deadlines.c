#include "scheduler/queues/deadlines.h"

#include "scheduler/core/timing.h"

static void arm(floop *loop, struct callback timer, nanos deadline)
{
    timer.record->deadline = nanos_min(deadline, END_OF_TIME);
    if (UNLIKELY(timer.record->deadline <= loop->deadlines.phase_time)) {
        queue_link(&loop->queues, PLACE_NEXT_TURN, timer);
        return;
    }
    wheel_add(&loop->wheel, &loop->slab, timer);
    if (deadline < loop->timing.timer_at)
        loop_interrupt(loop);
}

void deadlines_add(floop *loop, struct callback timer, nanos delay)
{
    timer.record->sequence = loop->deadlines.next_sequence++;
    arm(loop, timer, loop_time(loop) + delay);
}

static unsigned deeper(unsigned nesting)
{
    return nesting < DEEPEST_NESTING ? nesting + 1 : nesting;
}

static nanos clamp(const floop *loop, nanos delay, unsigned nesting)
{
    return nanos_max(delay, loop->deadlines.shortest[nesting]);
}

void deadlines_add_clamped(floop *loop, struct callback timer, nanos delay)
{
    const unsigned nesting = loop->deadlines.nesting;
    timer.record->nesting = deeper(nesting);
    deadlines_add(loop, timer, clamp(loop, delay, nesting));
}

void deadlines_repeat(floop *loop, struct callback interval, nanos began)
{
    struct record *record = interval.record;
    const nanos last_period = clamp(loop, record->extras->period, record->nesting - 1U);
    const nanos period = clamp(loop, record->extras->period, record->nesting);
    const nanos now = loop_time(loop);
    record->nesting = deeper(record->nesting);
    if (period == 0 || period != last_period) {
        arm(loop, interval, now + period);
        return;
    }
    /* The next beat that has not passed, and that this run has not stood in for. */
    const nanos passed = nanos_max(began, now - 1);
    arm(loop, interval, passed + period - (passed - record->deadline) % period);
}

void deadlines_open_phase(floop *loop)
{
    if (timer_is_due(loop))
        loop->deadlines.phase_time = loop->timing.now;
}

void deadlines_close_phase(floop *loop)
{
    loop->deadlines.phase_time = -1;
    while (!queue_is_empty(&loop->queues, PLACE_NEXT_TURN))
        wheel_add(&loop->wheel, &loop->slab,
                  queue_pop(&loop->queues, &loop->slab, PLACE_NEXT_TURN));
    timing_restart(loop);
}
