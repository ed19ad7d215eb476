#include "scheduler/frames/host_clock.h"

#include "scheduler/pacer/plan.h"

enum {
    TICK_MEMORY = 32
};

void host_clock_set(floop *loop, floop_fn *wanted, void *data)
{
    loop->host_clock.wanted = wanted;
    loop->host_clock.data = data;
    loop->host_clock.asked = false;
}

void host_clock_ask(floop *loop)
{
    struct host_clock *clock = &loop->host_clock;
    if (!clock->wanted || clock->asked || frame_is_running(loop) || !frame_is_wanted(loop) ||
        loop->guard.closing)
        return;
    clock->asked = true;
    /* This may be outside any run. Even a cleanup that does nothing undoes the count of hooks. */
    void *cleanup = cleanup_push(loop, NULL, &(char){0});
    guard_hook(loop, clock->wanted, clock->data);
    cleanup_pop(loop, cleanup);
}

/* The pacer only supplies a period if the host has given none. */
static double period_or_usual(const floop *loop, double period_ms)
{
    return period_ms > 0 ? period_ms : nanos_to_ms(pacer_period(&loop->pacer));
}

/* A cap counts ticks, so it needs their true period. */
static double tick_period(const floop *loop, double period_ms)
{
    const bool must_measure =
        period_ms == 0 && loop->pacer.most_hz > 0 && !pacer_is_uncapped(&loop->pacer);
    return period_or_usual(loop, must_measure ? loop->host_clock.tick_gap : period_ms);
}

static double time_between_frames(const floop *loop, double period_ms)
{
    const double tick_ms = tick_period(loop, period_ms);
    const double tick = tick_ms * (double)MILLISECOND;
    return tick_ms * (double)plan_stride_at(&loop->pacer, tick < 1 ? 1 : tick);
}

static void measure_tick(struct host_clock *clock, double time_ms)
{
    const double gap = time_ms - clock->last_tick;
    if (clock->last_tick > 0 && gap > 0 && gap < nanos_to_ms(VSYNC_LONGEST_WAIT))
        clock->tick_gap += (gap - clock->tick_gap) / (clock->tick_gap > 0 ? TICK_MEMORY : 1);
    clock->last_tick = time_ms;
}

bool host_clock_skips(floop *loop, double time_ms, double period_ms)
{
    const floop_frame *last = &loop->rendering.info;
    measure_tick(&loop->host_clock, time_ms);
    const double period = tick_period(loop, period_ms);
    const double interval = time_between_frames(loop, period_ms);
    return interval > period && last->number > 0 && time_ms >= last->time &&
           time_ms < last->time + interval - period / 2;
}

void host_clock_begin_frame(floop *loop, double time_ms, double period_ms)
{
    loop->host_clock.ticked = true;
    loop->host_clock.time = time_ms;
    loop->host_clock.period = period_ms;
}

floop_frame host_clock_describe(const floop *loop, const floop_frame *last)
{
    const struct host_clock *clock = &loop->host_clock;
    const double period = period_or_usual(loop, clock->period);
    const double interval = time_between_frames(loop, clock->period);
    const double time = clock->time > last->time ? clock->time : last->time;
    const double requested = nanos_to_ms(loop->next_frame.plan.requested);
    const bool rested =
        last->number == 0 || requested - nanos_to_ms(loop->rendering.ended) >= 2 * interval;
    const double waited = time - (requested > last->time + interval ? requested : last->time);
    const double periods = waited / interval + 0.5;
    return (floop_frame){
        .time = time,
        .delta = rested ? interval : time - last->time,
        .deadline = time + period,
        .period = period,
        .number = last->number + 1,
        .missed = !rested && periods >= 2 && periods < UINT32_MAX ? (unsigned)periods - 1 : 0,
        .paced_by = FLOOP_PACED_BY_HOST,
    };
}

nanos host_clock_next_tick(const floop *loop, nanos now)
{
    const nanos last = nanos_from_ms(loop->rendering.info.time);
    const double period_ms = period_or_usual(loop, loop->host_clock.period);
    const nanos period = nanos_max(1, nanos_from_ms(period_ms));
    const nanos allowed = last + nanos_from_ms(time_between_frames(loop, loop->host_clock.period));
    return now < allowed ? allowed : now + period - (now - last) % period;
}
