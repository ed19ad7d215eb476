#include "webapi/sdl/windows/compositor_vsync.h"

#include <math.h>
#include <stdlib.h>

#include "webapi/sdl/windows/compositor.h"

/* A monitor's 59.94 Hz reads as 59. */
static const double HZ_TOLERANCE = 1.5;

/* Finding the monitor's rate is slow, so an awake loop does that only this often. */
static const double REVIEW_EVERY_MS = 500;

/* The clock is read this long after a vsync is due, so that the vsync is surely past. */
static const double READ_DELAY_MS = 0.2;

/* A compositor with nothing to show may stop its clock. An older vsync says little of the phase. */
static const double MOST_PERIODS_AWAY = 8;

struct compositor_vsync {
    struct vsync_source source;
    HWND window;
    double monitor_hz;
    double review_at;
    double read_at;   /* When the vsync that follows a present is due, or INFINITY. */
    double presented; /* When the last present began. */
    double last_time;
    uint64_t count;
};

static bool read_plausible_clock(const struct compositor_vsync *vsync,
                                 struct compositor_clock *clock)
{
    return compositor_read_clock(clock) && clock->period_ms > 0 &&
           fabs(1000 / clock->period_ms - vsync->monitor_hz) <= HZ_TOLERANCE;
}

/* The clock follows the primary monitor. Another one may have the same rate, but not the phase. */
static void review(struct compositor_vsync *vsync, double now)
{
    const struct monitor monitor = compositor_monitor_of(vsync->window);
    struct compositor_clock clock;
    vsync->review_at = now + REVIEW_EVERY_MS;
    vsync->monitor_hz = monitor.hz;
    vsync->source.is_absent =
        !monitor.is_primary || monitor.hz == 0 || !read_plausible_clock(vsync, &clock);
    vsync->source.hz = vsync->source.is_absent ? 0 : 1000 / clock.period_ms;
}

/* Reports the latest vsync if it is a new one. Returns when to read again, or INFINITY. */
static double report_latest(struct compositor_vsync *vsync)
{
    struct compositor_clock clock;
    if (!read_plausible_clock(vsync, &clock) ||
        fabs(clock.since_vsync_ms) > MOST_PERIODS_AWAY * clock.period_ms)
        return INFINITY;
    const double period = clock.period_ms;
    const double age = clock.since_vsync_ms - floor(clock.since_vsync_ms / period) * period;
    const double time = floop_now(vsync->source.loop) - age;
    const double passed = round((time - vsync->last_time) / period);
    if (passed >= 1) {
        vsync->count += (uint64_t)passed;
        vsync->last_time = time;
        vsync_source_report(&vsync->source, time, vsync->count);
    }
    return time > vsync->presented ? INFINITY : time + period + READ_DELAY_MS;
}

static void ask(struct vsync_source *source, uint64_t frame_number)
{
    (void)frame_number;
    struct compositor_vsync *vsync = (struct compositor_vsync *)source;
    vsync->presented = vsync->read_at = floop_now(source->loop);
}

static double read_clock(struct vsync_source *source, bool is_shown)
{
    struct compositor_vsync *vsync = (struct compositor_vsync *)source;
    const double now = floop_now(source->loop);
    if (is_shown && now >= vsync->review_at)
        review(vsync, now);
    if (now >= vsync->read_at)
        vsync->read_at = source->is_absent ? INFINITY : report_latest(vsync);
    return vsync->read_at - now;
}

static void close_source(struct vsync_source *source)
{
    free(source);
}

struct vsync_source *compositor_vsync_open(floop *loop, HWND window)
{
    static const struct vsync_calls calls = {FLOOP_VSYNC_EVENTS_CLOCK, ask, read_clock,
                                             close_source};
    struct compositor_vsync *vsync = malloc(sizeof *vsync);
    if (!vsync)
        return NULL;
    *vsync = (struct compositor_vsync){
        .source = {.calls = &calls, .loop = loop, .window = (uintptr_t)window},
        .window = window,
        .read_at = INFINITY};
    review(vsync, floop_now(loop));
    return &vsync->source;
}
