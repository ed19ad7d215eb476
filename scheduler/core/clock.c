#include "scheduler/core/clock.h"

#include <math.h>

#include "scheduler/seams/io.h"

void clock_init(floop *loop, bool is_virtual)
{
    loop->clock.is_virtual = is_virtual;
    loop->clock.origin = is_virtual ? 0 : system_time();
}

void clock_hold(floop *loop)
{
    loop->clock.holds++;
}

void clock_let_go(floop *loop)
{
    loop->clock.holds--;
}

double floop_now(const floop *loop)
{
    return guard_thread(loop, __func__) ? NAN : nanos_to_ms(loop_time(loop));
}

double floop_time_origin(const floop *loop)
{
    return guard_thread(loop, __func__) ? NAN : nanos_to_ms(loop->clock.origin);
}

int floop_advance(floop *loop, double ms)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    if (!loop->clock.is_virtual)
        return floop_fail(FLOOP_EINVAL, "%s: the loop is not in virtual time", __func__);
    if (!(ms >= 0))
        return floop_fail(FLOOP_EINVAL, "%s: time cannot move by %g ms", __func__, ms);
    loop->clock.virtual_now = nanos_min(loop->clock.virtual_now + nanos_from_ms(ms), END_OF_TIME);
    return 0;
}

int floop_hold_clock(floop *loop, bool hold)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    if (!hold && loop->clock.program_holds == 0)
        return floop_fail(FLOOP_EINVAL, "%s: the clock is not held", __func__);
    loop->clock.program_holds += hold ? 1 : (size_t)-1;
    return 0;
}
