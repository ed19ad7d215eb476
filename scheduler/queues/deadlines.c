#include "scheduler/queues/deadlines.h"

#include "scheduler/core/timing.h"
#include "scheduler/queues/idle.h"
#include "scheduler/queues/timelines.h"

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

static ALWAYS_INLINE void note_deadline(floop *loop, nanos deadline)
{
    if (deadline < loop->timing.timer_at) {
        loop_interrupt(loop);
        idle_note_work(loop, deadline);
    }
}

INLINE_ACROSS_FILES void deadlines_put_in_wheel(floop *loop, struct callback timer, nanos deadline)
{
    timer.record->deadline = deadline;
    wheel_add(&loop->wheel, &loop->slab, timer);
    note_deadline(loop, deadline);
}

/* `delay` is how far off the deadline is, or 0 for a timer that is unlikely to be cancelled. */
static ALWAYS_INLINE void arm(floop *loop, struct callback timer, nanos deadline, nanos delay)
{
    deadline = nanos_min(deadline, END_OF_TIME);
    timer.record->deadline = deadline;
    if (UNLIKELY(deadline <= loop->deadlines.phase_time)) {
        queue_link(&loop->queues, PLACE_NEXT_TURN, timer);
        return;
    }
    note_deadline(loop, deadline);
    wheel_add_after(&loop->wheel, &loop->slab, timer, delay);
}

void deadlines_arm(floop *loop, struct callback timer, nanos deadline)
{
    arm(loop, timer, deadline, 0);
}

INLINE_ACROSS_FILES void deadlines_add(floop *loop, struct callback timer, nanos delay)
{
    timer.record->sequence = deadlines_take_number(loop);
    arm(loop, timer, loop_time(loop) + delay, delay);
}

static unsigned deeper(unsigned nesting)
{
    return nesting < DEEPEST_NESTING ? nesting + 1 : nesting;
}

static nanos clamped(const floop *loop, nanos delay, unsigned nesting)
{
    return nanos_max(delay, loop->deadlines.shortest[nesting]);
}

nanos deadlines_clamp(const floop *loop, struct record *timer, nanos delay)
{
    const unsigned nesting = loop->deadlines.nesting;
    timer->nesting = deeper(nesting);
    return clamped(loop, delay, nesting);
}

INLINE_ACROSS_FILES void deadlines_add_clamped(floop *loop, struct callback timer, nanos delay)
{
    deadlines_add(loop, timer, deadlines_clamp(loop, timer.record, delay));
}

void deadlines_add_interval(floop *loop, struct callback interval, nanos period)
{
    interval.record->extras->period = period;
    deadlines_add_clamped(loop, interval, period);
}

nanos deadlines_next_beat(const floop *loop, struct record *interval, struct beat last)
{
    const nanos last_period = clamped(loop, interval->extras->period, interval->nesting - 1U);
    const nanos period = clamped(loop, interval->extras->period, interval->nesting);
    interval->nesting = deeper(interval->nesting);
    if (period == 0 || period != last_period)
        return last.ended + period;
    /* Beats that have passed are skipped, and so are those up to the start of this late run. */
    const nanos passed = nanos_max(last.began, last.ended - 1);
    return passed + period - (passed - last.due) % period;
}

void deadlines_repeat(floop *loop, struct callback interval, nanos began)
{
    const struct beat beat = {interval.record->deadline, began, loop_time(loop)};
    deadlines_arm(loop, interval, deadlines_next_beat(loop, interval.record, beat));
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
    while (!queue_is_empty(&loop->queues, PLACE_NEXT_TURN)) {
        const struct callback timer = queue_pop(&loop->queues, &loop->slab, PLACE_NEXT_TURN);
        if (is_on_timeline(timer.record))
            timelines_unpark(loop, timer.record);
        else
            wheel_add(&loop->wheel, &loop->slab, timer);
    }
    timing_restart(loop);
}
