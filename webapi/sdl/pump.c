#include "webapi/sdl/pump.h"

#include "webapi/sdl/connection.h"
#include "webapi/sdl/polling.h"
#include "webapi/sdl/present.h"

/* A pump that finds nothing still costs tasks a percent of their time, if made at every poll. */
static const double BUSY_WAIT_MS = 4;

static struct {
    uint64_t frames, sleeps; /* the loop's counts at the last pump */
    double due;
} last;

void pump_reset(void)
{
    last.due = 0;
}

static bool is_between_tasks(const floop *loop, const floop_stats *stats)
{
    return stats->queued_tasks + stats->queued_immediates > 0 && stats->frames == last.frames &&
           stats->sleeps == last.sleeps && floop_current_phase(loop) == FLOOP_PHASE_POLL;
}

static double pump(floop *loop)
{
    const double reading = connection_before_pump(floop_current_phase(loop) != FLOOP_PHASE_FRAME);
    SDL_PumpEvents();
    /* On Wayland, SDL's answers to the compositor from one pump are only sent by the next. */
    if (connection_kind() == CONNECTION_WAYLAND)
        SDL_PumpEvents();
    const double vsyncs = present_read_vsyncs();
    present_choose_display(loop);
    const double polling = polling_wait(loop);
    return SDL_min(SDL_min(reading, vsyncs), polling);
}

double pump_if_needed(floop *loop)
{
    floop_stats stats;
    floop_get_stats(loop, &stats);
    const double now = floop_now(loop);
    if (now < last.due && is_between_tasks(loop, &stats) && connection_is_quiet())
        return last.due - now;
    const double wait = pump(loop);
    last.frames = stats.frames;
    last.sleeps = stats.sleeps;
    last.due = now + SDL_min(wait, BUSY_WAIT_MS);
    return wait;
}
