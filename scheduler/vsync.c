/* Follows a vsync that has been found: its phase, its period, and how early a frame must be. */
#include "scheduler/vsync.h"

enum {
    FIRST_WEIGHT = 8,
    MOST_WEIGHT = 256,
    MOST_UNBLOCKED = 8,
    LONG_STREAK = 8,
    WARY_FRAMES = 16,
    JITTER_WEIGHT = 16,
    JITTERS_IN_MARGIN = 4,
    MARGIN_DECAY_FRAMES = 1024,
};

/* Intervals that are off by less than this are right. */
#define TOLERANCE (50 * MICROSECOND)

struct vsync vsync_start(const struct grid *grid, int64_t slot)
{
    return (struct vsync){
        .last_return = grid_time(grid, slot),
        .last_slot = slot,
        .chained = true,
        .weight = FIRST_WEIGHT,
    };
}

nanos vsync_margin(const struct vsync *vsync)
{
    return nanos_max(VSYNC_MARGIN, JITTERS_IN_MARGIN * vsync->jitter) + vsync->extra_margin;
}

/* Returns false if the margin is a whole period already, so that no frame could start earlier. */
static bool widen_margin(struct vsync *vsync, const struct grid *grid, nanos by)
{
    const nanos period = grid_periods(grid, 1);
    const bool has_room = vsync_margin(vsync) < period;
    vsync->extra_margin = nanos_min(vsync->extra_margin + by, period);
    return has_room;
}

/* One miss of a frame that was ready in time is bad luck. Two are work that we cannot see. */
static bool explain_miss(struct vsync *vsync, const struct grid *grid)
{
    const bool repeated = vsync->wary > 0;
    vsync->wary = WARY_FRAMES;
    return !repeated || widen_margin(vsync, grid, vsync_margin(vsync));
}

/* Noise comes and goes, so a run of errors to one side has a cause. Late returns may be unseen work
 * that an earlier start cures. If it does not, or if they are early, the rate has changed. */
static bool explain_streak(struct vsync *vsync, const struct grid *grid, nanos error)
{
    const int side = (error > TOLERANCE) - (error < -TOLERANCE);
    if (side * vsync->streak <= 0) {
        vsync->widened = vsync->widened && side > 0;
        vsync->streak = 0;
        vsync->streak_error = 0;
    }
    vsync->streak += side;
    vsync->streak_error += error;
    if (side * vsync->streak < LONG_STREAK)
        return true;

    const nanos mean = vsync->streak_error / vsync->streak;
    vsync->streak = 0;
    if (side > 0 && !vsync->widened) {
        vsync->widened = true;
        return widen_margin(vsync, grid, mean + TOLERANCE);
    }
    vsync->widened = false;
    return mean < grid_periods(grid, 0.05);
}

static void refine_estimates(struct vsync *vsync, struct grid *grid, nanos error)
{
    const nanos most = grid_periods(grid, 0.25);
    if (vsync->weight < MOST_WEIGHT)
        vsync->weight++;
    grid->period += (double)nanos_max(-most, nanos_min(error, most)) / vsync->weight;
    const nanos size = nanos_min(nanos_max(error, -error), VSYNC_MARGIN);
    vsync->jitter += (size - vsync->jitter) / JITTER_WEIGHT;
}

/* The vsync came before the frame, or the driver has room to queue. Frames move earlier, by ever
 * larger steps, until one blocks. */
static bool seek_vsync(struct vsync *vsync, struct grid *grid)
{
    grid->origin -= nanos_min(VSYNC_MARGIN << vsync->unblocked, grid_periods(grid, 0.75));
    return ++vsync->unblocked < MOST_UNBLOCKED;
}

/* A short wait may be the driver's own overhead, so it counts only if it ends when expected. */
static bool waited_for_vsync(const struct present *present, nanos expected)
{
    const nanos near = VSYNC_MARGIN / 2;
    const nanos wait = present_wait(present);
    return wait > near || (wait > VSYNC_LEAST_WAIT && present->returned > expected - near &&
                           present->returned < expected + near);
}

bool vsync_follow(struct vsync *vsync, struct grid *grid, const struct present *present,
                  int64_t *slot)
{
    const int64_t target = *slot;
    const nanos due = grid_time(grid, target);
    const bool early = present->ready <= due - VSYNC_MARGIN / 2;
    const bool chained = vsync->chained;
    vsync->chained = false;
    vsync->wary -= vsync->wary > 0;
    vsync->extra_margin -= vsync->extra_margin / MARGIN_DECAY_FRAMES;

    const int64_t made =
        nanos_max(target, grid_slot_at(grid, present->returned + grid_periods(grid, 0.25)));
    if (!waited_for_vsync(present, grid_time(grid, made)))
        return !early || seek_vsync(vsync, grid);
    vsync->unblocked = 0;
    *slot = made;
    if (present_stalled(present, grid)) {
        grid_pin(grid, made, present->returned);
        return true;
    }

    /* A present can return late but not early, so the earlier of two readings is the phase. */
    const nanos expected =
        vsync->last_return + grid_periods(grid, (double)(made - vsync->last_slot));
    grid_pin(grid, made, chained ? nanos_min(present->returned, expected) : present->returned);
    vsync->last_return = present->returned;
    vsync->last_slot = made;
    vsync->chained = true;
    if (!chained || present->ready > due)
        return true;
    if (made > target)
        return !early || explain_miss(vsync, grid);
    refine_estimates(vsync, grid, present->returned - expected);
    return explain_streak(vsync, grid, present->returned - expected);
}
