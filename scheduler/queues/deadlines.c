#include "scheduler/queues/deadlines.h"

#include "scheduler/core/timing.h"
#include "scheduler/queues/idle.h"

/* HTML clamps a timer that is set from more than this many nested ones. */
enum {
    FREE_NESTING = 5
};

int deadlines_init(floop *loop, floop_clamp clamp, const char *call)
{
    static const struct {
        nanos shallow, deep;
    } shortest[] = {
        [FLOOP_CLAMP_ALWAYS] = {4 * MILLISECOND, 4 * MILLISECOND},
        [FLOOP_CLAMP_NESTED] = {0, 4 * MILLISECOND},
        [FLOOP_CLAMP_NODE] = {MILLISECOND, MILLISECOND},
        [FLOOP_CLAMP_NONE] = {0, 0},
    };
    if ((unsigned)clamp > FLOOP_CLAMP_NONE)
        return floop_fail(FLOOP_EINVAL, "%s: clamp %d is not a floop_clamp", call, (int)clamp);
    for (int nesting = 0; nesting <= DEEPEST_NESTING; nesting++)
        loop->deadlines.shortest[nesting] =
            nesting > FREE_NESTING ? shortest[clamp].deep : shortest[clamp].shallow;
    loop->deadlines.phase_time = -1;
    return 0;
}

static void arm(floop *loop, struct callback timer, nanos deadline)
{
    timer.record->deadline = nanos_min(deadline, END_OF_TIME);
    if (UNLIKELY(timer.record->deadline <= loop->deadlines.phase_time)) {
        queue_link(&loop->queues, PLACE_NEXT_TURN, timer);
        return;
    }
    wheel_add(&loop->wheel, &loop->slab, timer);
    if (deadline < loop->timing.timer_at) {
        loop_interrupt(loop);
        idle_note_work(loop, deadline);
    }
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

static nanos clamped(const floop *loop, nanos delay, unsigned nesting)
{
    return nanos_max(delay, loop->deadlines.shortest[nesting]);
}

void deadlines_add_clamped(floop *loop, struct callback timer, nanos delay)
{
    const unsigned nesting = loop->deadlines.nesting;
    timer.record->nesting = deeper(nesting);
    deadlines_add(loop, timer, clamped(loop, delay, nesting));
}

void deadlines_add_interval(floop *loop, struct callback interval, nanos period)
{
    interval.record->extras->period = period;
    deadlines_add_clamped(loop, interval, period);
}

void deadlines_repeat(floop *loop, struct callback interval, nanos began)
{
    struct record *record = interval.record;
    const nanos last_period = clamped(loop, record->extras->period, record->nesting - 1U);
    const nanos period = clamped(loop, record->extras->period, record->nesting);
    const nanos now = loop_time(loop);
    record->nesting = deeper(record->nesting);
    if (period == 0 || period != last_period) {
        arm(loop, interval, now + period);
        return;
    }
    /* Beats that have passed are skipped, and so are those up to the start of this late run. */
    const nanos passed = nanos_max(began, now - 1);
    arm(loop, interval, passed + period - (passed - record->deadline) % period);
}

void deadlines_open_phase(floop *loop)
{
    if (!timer_is_due(loop))
        return;
    /* While one timer is due the tripwire watches for no other, so more may be due by now. */
    if (loop->timing.read_at_step != loop->steps.count)
        timing_restart(loop);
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
