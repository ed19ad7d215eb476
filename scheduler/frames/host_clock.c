#include "scheduler/frames/host_clock.h"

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
    guard_hook(loop, clock->wanted, clock->data);
}

void host_clock_begin_frame(floop *loop, double time_ms, double period_ms)
{
    loop->host_clock.ticked = true;
    loop->host_clock.time = time_ms;
    loop->host_clock.period = period_ms;
}

/* The timestamp is the host's. The pacer only supplies a period if the host has given none. */
floop_frame host_clock_describe(const floop *loop, const floop_frame *last)
{
    const struct host_clock *clock = &loop->host_clock;
    const double period =
        clock->period > 0 ? clock->period : nanos_to_ms(pacer_period(&loop->pacer));
    const double time = clock->time > last->time ? clock->time : last->time;
    const double requested = nanos_to_ms(loop->next_frame.plan.requested);
    const bool rested =
        last->number == 0 || requested - nanos_to_ms(loop->rendering.ended) >= 2 * period;
    const double waited = time - (requested > last->time + period ? requested : last->time);
    const double periods = waited / period + 0.5;
    return (floop_frame){
        .time = time,
        .delta = rested ? period : time - last->time,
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
    const nanos told = nanos_from_ms(loop->host_clock.period);
    const nanos period = told > 0 ? told : pacer_period(&loop->pacer);
    return now < last ? last + period : now + period - (now - last) % period;
}
