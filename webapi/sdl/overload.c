#include "webapi/sdl/overload.h"

#include <frameloop/frameloop.h>

#include "webapi/sdl/compat/sdl.h"

static const double MOST_IN_FRAME_MS = 1;
static const double MOST_OUTSIDE_FRAME_MS = 8;

/* A frame that is requested may never come, as when the window is hidden. */
static const double MOST_PERIODS_HELD = 2;

/* The loop could round a shorter wait to none, and ask again for ever. */
static const double SHORTEST_WAIT_MS = 0.001;

struct motion_event {
    double began;
    double listeners_ms;
    int count;
    floop_phase phase;
    bool was_interrupted; /* True if the loop has gathered since the event began. */
};

static struct overload {
    bool is_delivering;
    struct motion_event latest;
    double spent_ms;    /* What motion has taken since the program last caught up. */
    double forgiven_ms; /* The part of `spent_ms` that is put down to other work. */
    double previous_listeners_ms;
    /* What the listeners of the next event are expected to take. It is the lower of the last two
     * costs, since any one call may be interrupted by the system. */
    double expected_ms;
} overload;

void overload_reset(void)
{
    overload = (struct overload){0};
}

static bool is_in_frame(const floop *loop)
{
    return floop_current_phase(loop) == FLOOP_PHASE_FRAME;
}

bool overload_should_merge(const floop *loop)
{
    const double most_ms = is_in_frame(loop) ? MOST_IN_FRAME_MS : MOST_OUTSIDE_FRAME_MS;
    const double needed_ms = overload.spent_ms - overload.forgiven_ms + overload.expected_ms;
    /* Motion that would wait for a frame, but for another event behind it, gets only one call. */
    return needed_ms > most_ms || overload_wait_for_frame(loop) > 0;
}

void overload_begin_motion(const floop *loop, int count)
{
    overload.is_delivering = true;
    overload.previous_listeners_ms = overload.latest.listeners_ms;
    overload.latest = (struct motion_event){
        .began = floop_now(loop), .count = count, .phase = floop_current_phase(loop)};
}

void overload_note_listener(const floop *loop, double began)
{
    if (overload.is_delivering)
        overload.latest.listeners_ms += floop_now(loop) - began;
}

void overload_note_gather(void)
{
    overload.latest.was_interrupted = true;
}

/* If the loop has done other work since the event began, we cannot tell that from the event's
 * microtasks. The longest such time is forgiven, so that one slow task merges nothing. The others
 * count, because the queue would grow for ever if other work left too little time for it. */
static void charge_latest(const floop *loop)
{
    const struct motion_event *latest = &overload.latest;
    const double elapsed = floop_now(loop) - latest->began;
    overload.spent_ms += elapsed;
    if (latest->was_interrupted || latest->phase != floop_current_phase(loop))
        overload.forgiven_ms = SDL_max(overload.forgiven_ms, elapsed - latest->listeners_ms);
}

void overload_end_motion(const floop *loop)
{
    if (!overload.is_delivering)
        return;
    overload.is_delivering = false;
    charge_latest(loop);
    overload.expected_ms = SDL_min(overload.latest.listeners_ms, overload.previous_listeners_ms);
}

void overload_note_caught_up(void)
{
    overload.spent_ms = 0;
    overload.forgiven_ms = 0;
}

static bool frame_is_requested(const floop *loop)
{
    floop_stats stats;
    return floop_get_stats(loop, &stats) == 0 && stats.queued_frames > 0;
}

double overload_wait_for_frame(const floop *loop)
{
    const struct motion_event *latest = &overload.latest;
    if (overload.expected_ms <= MOST_IN_FRAME_MS || latest->count < 2)
        return 0;
    /* It is a flood if hearing the merged events one by one would have taken a whole period. */
    const double period = floop_current_frame(loop)->period;
    if (latest->count * overload.expected_ms < period || is_in_frame(loop) ||
        !frame_is_requested(loop))
        return 0;
    const double wait = latest->began + MOST_PERIODS_HELD * period - floop_now(loop);
    return wait >= SHORTEST_WAIT_MS ? wait : 0;
}
