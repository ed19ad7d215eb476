#include "webapi/sdl/pump.h"

#include "webapi/sdl/connection.h"
#include "webapi/sdl/display.h"
#include "webapi/sdl/polling.h"
#include "webapi/sdl/vsyncs.h"

/* A pump that finds nothing still costs tasks a percent of their time, if made at every poll. */
static const double BUSY_WAIT_MS = 4;

static struct {
    uint64_t frames, sleeps; /* the loop's counts at the last pump, and at the last call */
    double time, wait;
} last;

static bool is_running;

void pump_reset(void)
{
    last.time = 0; /* It may be from another loop's clock. */
    last.wait = 0;
}

/* For how long after the last pump a quiet connection needs no other. */
static double patience(const floop *loop, const floop_stats *stats)
{
    if (stats->frames != last.frames || floop_current_phase(loop) != FLOOP_PHASE_POLL)
        return 0;
    /* What has woken the loop goes first. The loop asks again before it next sleeps. */
    if (stats->sleeps != last.sleeps)
        return last.wait;
    const bool is_busy = stats->queued_tasks + stats->queued_immediates > 0;
    return is_busy ? SDL_min(last.wait, BUSY_WAIT_MS) : 0;
}

static double pump(floop *loop)
{
    is_running = true;
    const double reading = connection_pump(loop);
    is_running = false;
    const double vsyncs = vsyncs_read();
    display_choose(loop);
    const double polling = polling_wait();
    return SDL_min(SDL_min(reading, vsyncs), polling);
}

double pump_if_needed(floop *loop)
{
    floop_stats stats;
    floop_get_stats(loop, &stats);
    const double now = floop_now(loop);
    const double left = last.time + patience(loop, &stats) - now;
    last.sleeps = stats.sleeps;
    if (left > 0 && connection_is_quiet())
        return left;
    last.frames = stats.frames;
    last.time = now;
    last.wait = pump(loop);
    return last.wait;
}

bool pump_is_running(void)
{
    return is_running;
}
