/* The fixed time step.
 *
 * The simulation follows real time like a gear with a little play. While frames nearly fit an even
 * beat it moves by exactly that beat, and the difference gathers in `lag`; once the play is used
 * up, real time drags it along. So noise cannot rock it back and forth over a step's edge, which is
 * what gives a plain accumulator its runs of 0 and 2 steps, and no time is lost. */
#include <frameloop/error.h>
#include <frameloop/extend.h>
#include <frameloop/fixed_step.h>

#define CALL "floop_fixed_step_advance"

#define DEFAULT_HZ 60.0
#define LOWEST_HZ 0.001
#define HIGHEST_HZ 10000.0
#define DEFAULT_CATCH_UP_MS 250.0
#define LONGEST_CATCH_UP_MS 10000.0

/* Time is counted in ticks, of which a step has STEP. Every number up to 16 divides STEP, so that
 * even beats add up exactly. */
typedef int64_t ticks;

#define STEP ((ticks)720720 << 16)
#define MOST_FRAMES_PER_BEAT 16
#define PLAY_DIVISOR 8
#define PLAY (STEP / PLAY_DIVISOR)

static ticks clamp(ticks value, ticks low, ticks high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

static ticks divide_rounding(ticks dividend, ticks divisor)
{
    return (dividend + divisor / 2) / divisor;
}

/* If `frame` is nearly a whole number of steps, or nearly 1/n of a step, returns that even beat.
 * Otherwise returns `frame`. */
static ticks even_beat(ticks frame)
{
    if (frame < STEP / (MOST_FRAMES_PER_BEAT + 1))
        return frame;
    const ticks beat =
        frame >= STEP ? STEP * divide_rounding(frame, STEP) : STEP / divide_rounding(STEP, frame);
    const ticks tolerance = clamp(beat / PLAY_DIVISOR, 0, PLAY);
    return frame >= beat - tolerance && frame <= beat + tolerance ? beat : frame;
}

/* The comparisons are written so that NaN fails them. */
static int check_arguments(const floop_fixed_step *clock, double delta_ms)
{
    if (!clock)
        return floop_fail(FLOOP_EINVAL, CALL ": the clock is NULL");
    if (clock->hz != 0 && !(clock->hz >= LOWEST_HZ && clock->hz <= HIGHEST_HZ))
        return floop_fail(FLOOP_EINVAL, CALL ": hz is %g, but must be from %g to %g", clock->hz,
                          LOWEST_HZ, HIGHEST_HZ);
    if (!(clock->max_catch_up_ms >= 0 && clock->max_catch_up_ms <= LONGEST_CATCH_UP_MS))
        return floop_fail(FLOOP_EINVAL, CALL ": max_catch_up_ms is %g, but must be from 0 to %g",
                          clock->max_catch_up_ms, LONGEST_CATCH_UP_MS);
    if (!(delta_ms >= 0))
        return floop_fail(FLOOP_EINVAL, CALL ": delta_ms is %g, but must be 0 or more", delta_ms);
    return floop_check_reserved(clock->reserved, sizeof clock->reserved, CALL);
}

int floop_fixed_step_advance(floop_fixed_step *clock, double delta_ms)
{
    const int error = check_arguments(clock, delta_ms);
    if (error)
        return error;

    const double most_ms =
        clock->max_catch_up_ms > 0 ? clock->max_catch_up_ms : DEFAULT_CATCH_UP_MS;
    const double kept_ms = delta_ms < most_ms ? delta_ms : most_ms;
    clock->dropped_ms += delta_ms - kept_ms;
    clock->step_ms = 1000 / (clock->hz > 0 ? clock->hz : DEFAULT_HZ);

    const ticks frame = divide_rounding((ticks)(kept_ms / clock->step_ms * (double)(2 * STEP)), 2);
    const ticks owed = clock->lag + frame;
    clock->lag = clamp(owed - even_beat(frame), -PLAY, PLAY);
    clock->phase += owed - clock->lag;

    const int due = (int)(clock->phase / STEP);
    clock->phase %= STEP;
    clock->steps += (uint64_t)due;
    clock->alpha = (double)clock->phase / (double)STEP;
    return due;
}
