#include "scheduler/frames/system_frames.h"

#include "scheduler/core/clock.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/platform/shared_thread.h"

/* A tick that is this much later than our own work explains has been withheld, as in a hidden tab.
 */
#define SHORTEST_PAUSE (250 * MILLISECOND)

enum {
    LONG_GAPS_OF_NEW_RATE = 12
};

static nanos display_period(const floop *loop)
{
    const double measured = loop->system_frames.meter.period;
    return measured > 0 ? (nanos)measured : pacer_period(&loop->pacer);
}

/* The longest that the program has kept the thread from the system since the last frame began. */
static nanos own_delay(const floop *loop)
{
    return nanos_max(loop->blame.of_frame.spent,
                     loop->rendering.drawing_took + loop->rendering.present_took);
}

/* The system does not tell its period. The gap between two ticks shows it, if the second was asked
 * for at once. Long gaps are missed frames, unless they go on and the program is not their cause.
 */
static void measure_period(floop *loop, nanos time)
{
    struct system_frames *frames = &loop->system_frames;
    const nanos period = display_period(loop);
    const nanos gap = time - frames->last_tick;
    const bool is_next = frames->last_tick > 0 && frames->asked_at - frames->last_tick < period;
    if (!is_next || gap <= 0)
        return;
    const bool is_long = gap >= period * 3 / 2;
    frames->long_gaps = is_long && own_delay(loop) < gap / 4 ? frames->long_gaps + 1 : 0;
    if (!is_long || frames->long_gaps > LONG_GAPS_OF_NEW_RATE)
        period_meter_add(&frames->meter, gap);
}

static void ask_system(floop *loop, void *data);

static void hear_tick(void *data, nanos system_time)
{
    floop *loop = data;
    if (loop->host_clock.wanted != ask_system)
        return;
    const nanos time = nanos_max(0, system_time - loop->clock.origin);
    const bool was_paused = time - loop->system_frames.asked_at > own_delay(loop) + SHORTEST_PAUSE;
    /* The frame then counts as requested now, and so has missed nothing. */
    if (was_paused)
        next_frame_plan(loop, time);
    else
        measure_period(loop, time);
    loop->system_frames.last_tick = time;
    host_clock_note_answer(loop);

    const double period_ms = nanos_to_ms(display_period(loop));
    if (host_clock_skips(loop, nanos_to_ms(time), period_ms)) {
        host_clock_ask(loop);
    } else if (frame_is_wanted(loop) && !frame_is_running(loop)) {
        host_clock_begin_frame(loop, nanos_to_ms(time), period_ms);
        next_frame_make_due(loop);
    }
}

static void ask_system(floop *loop, void *data)
{
    (void)data;
    loop->system_frames.asked_at = loop_time(loop);
    poller_request_frame(loop->poll_phase.poller, hear_tick, loop);
}

floop_fn *system_frames_clock(const floop *loop)
{
    return system_gives_frames() && !loop->clock.is_virtual ? ask_system : NULL;
}
