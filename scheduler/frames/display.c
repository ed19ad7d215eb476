#include "scheduler/frames/display.h"

#include <math.h>

#include "scheduler/core/clock.h"
#include "scheduler/frames/next_frame.h"

#define LEAST_HZ 0.1
#define USUAL_HZ 60.0

static bool is_rate_or_zero(double hz)
{
    return hz == 0 || (hz >= LEAST_HZ && hz <= MOST_HZ);
}

static double nominal_hz(const struct display *display)
{
    if (display->chosen_hz > 0)
        return display->chosen_hz;
    return display->attached.hz > 0 ? display->attached.hz : USUAL_HZ;
}

int display_init(floop *loop, double hz, const char *call)
{
    if (!is_rate_or_zero(hz))
        return floop_fail(FLOOP_EINVAL, "%s: frame_hz must be from %g to %g, not %g", call,
                          LEAST_HZ, MOST_HZ, hz);
    loop->display.chosen_hz = hz;
    pacer_init(&loop->pacer, nominal_hz(&loop->display));
    return 0;
}

static int check_display(const floop_display *display, const char *call)
{
    if (!display->present)
        return fail_null(call, "present function");
    if (!is_rate_or_zero(display->hz))
        return floop_fail(FLOOP_EINVAL, "%s: hz must be 0, or from %g to %g, not %g", call,
                          LEAST_HZ, MOST_HZ, display->hz);
    if ((unsigned)display->events > FLOOP_VSYNC_EVENTS_READY)
        return floop_fail(FLOOP_EINVAL, "%s: %d is no floop_vsync_events", call,
                          (int)display->events);
    return floop_check_reserved(display->reserved, sizeof display->reserved, call);
}

int floop_set_display(floop *loop, const floop_display *display)
{
    /* An add-on detaches its display during destroy, when its ids end. */
    int error = display ? guard_admit(loop, __func__) : guard_settle(loop, __func__);
    if (!error && display)
        error = check_display(display, __func__);
    if (error)
        return error;
    const floop_display old = loop->display.attached;
    const floop_display new = display ? *display : (floop_display){0};
    loop->display.attached = new;
    const bool is_other = old.self != new.self || old.hz != new.hz || old.events != new.events ||
                          !old.present != !display;
    if (is_other)
        pacer_set_display(&loop->pacer, nominal_hz(&loop->display), new.events);
    pacer_expect(&loop->pacer, new.vsync);
    if (old.hidden && !new.hidden)
        pacer_rest(&loop->pacer);
    if (is_other || old.hidden != new.hidden)
        next_frame_plan(loop, loop_time(loop));
    return 0;
}

int floop_report_vsync(floop *loop, double time_ms, uint64_t count)
{
    const int error = guard_settle(loop, __func__);
    if (error)
        return error;
    if (loop->display.attached.events == FLOOP_VSYNC_EVENTS_NONE)
        return floop_fail(FLOOP_EINVAL, "%s: no display with `events` is attached", __func__);
    if (!(fabs(time_ms) <= nanos_to_ms(END_OF_TIME)))
        return floop_fail(FLOOP_EINVAL, "%s: %g ms is not a time", __func__, time_ms);
    /* The first vsync that is heard of may be older than the loop. */
    const nanos time = time_ms < 0 ? -nanos_from_ms(-time_ms) : nanos_from_ms(time_ms);
    pacer_hear(&loop->pacer, (struct vsync_event){time, count}, loop_time(loop));
    next_frame_plan(loop, loop->next_frame.plan.requested);
    return 0;
}

int floop_set_frame_rate(floop *loop, double most_hz)
{
    const int error = guard_settle(loop, __func__);
    if (error)
        return error;
    if (!is_rate_or_zero(most_hz) && most_hz != INFINITY)
        return floop_fail(FLOOP_EINVAL, "%s: most_hz must be 0, INFINITY, or from %g to %g, not %g",
                          __func__, LEAST_HZ, MOST_HZ, most_hz);
    if (most_hz != loop->pacer.most_hz) {
        pacer_set_cap(&loop->pacer, most_hz);
        next_frame_plan(loop, loop_time(loop));
    }
    return 0;
}

int floop_set_frame_preference(floop *loop, floop_frame_preference preference)
{
    const int error = guard_settle(loop, __func__);
    if (error)
        return error;
    if ((unsigned)preference > FLOOP_PREFER_LATENCY)
        return floop_fail(FLOOP_EINVAL, "%s: %d is no floop_frame_preference", __func__,
                          (int)preference);
    pacer_prefer(&loop->pacer, preference);
    return 0;
}
