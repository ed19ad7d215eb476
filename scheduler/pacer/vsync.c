#include "scheduler/pacer/vsync.h"

enum {
    FIRST_WEIGHT = 8,
    MOST_WEIGHT = 256,
    MOST_UNBLOCKED = 8,
    LONG_RUN = 12,
    RECENT_FRAMES = 16,
    JITTERS_IN_MARGIN = 4,
    FASTEST_DECAY_FRAMES = 32,
    SLOWEST_DECAY_FRAMES = 2048,
};

/* A present that returns no later than this is on time. */
#define TOLERANCE (20 * MICROSECOND)

static nanos size_up_to(nanos error, nanos most)
{
    return nanos_min(nanos_abs(error), most);
}

struct vsync vsync_start(const struct grid *grid, int64_t slot, bool noisy)
{
    return (struct vsync){
        .last_return = grid_time(grid, slot),
        .last_slot = slot,
        .chained = true,
        .noisy = noisy,
        .decay_frames = FASTEST_DECAY_FRAMES,
        .weight = FIRST_WEIGHT,
        .punctual_period = grid->period,
    };
}

nanos vsync_margin(const struct vsync *vsync)
{
    return nanos_max(VSYNC_MARGIN, JITTERS_IN_MARGIN * vsync->jitter) + vsync->extra_margin +
           vsync->overhead + vsync->trial_overhead;
}

/* A frame was ready in time and still missed its vsync. Once is bad luck. Twice in a row means work
 * that we cannot see, as on a GPU, so the margin doubles. The margin shrinks again, more slowly
 * after each doubling. Returns false if it is a whole period already. */
static bool explain_miss(struct vsync *vsync, const struct grid *grid, bool missed_before)
{
    const nanos period = grid_periods(grid, 1);
    const nanos margin = vsync_margin(vsync);
    vsync->missed = true;
    if (!missed_before)
        return true;
    vsync->extra_margin = nanos_min(vsync->extra_margin + margin, period);
    vsync->decay_frames = nanos_min(vsync->decay_frames * 2, SLOWEST_DECAY_FRAMES);
    return margin < period;
}

/* Noise comes and goes, so a long run of presents that return late has a cause. Either the display
 * is slower than the grid, or what looks like a wait for the vsync is the driver's own work. To
 * tell which, the next frame is a trial: it starts earlier by that wait. */
static void note_lateness(struct vsync *vsync, const struct grid *grid, nanos lateness, nanos wait)
{
    if (lateness <= TOLERANCE) {
        vsync->late_run = 0;
        vsync->punctual_period = grid->period;
        return;
    }
    const bool first = vsync->late_run++ % LONG_RUN == 0;
    vsync->least_wait = first ? wait : nanos_min(vsync->least_wait, wait);
    if (vsync->late_run % LONG_RUN == 0)
        vsync->trial_overhead = vsync->least_wait;
}

/* If the trial frame's present returned just as much earlier, it was not waiting for a vsync. The
 * wait is the driver's work, and the longer period that the late run suggested is wrong. */
static void end_trial(struct vsync *vsync, struct grid *grid, bool waited)
{
    if (vsync->trial_overhead > 0 && !waited) {
        vsync->overhead += vsync->trial_overhead;
        vsync->late_run = 0;
        grid->period = vsync->punctual_period;
    }
    vsync->trial_overhead = 0;
}

/* On a display of another rate, most presents return far from any vsync that we predicted. */
static bool returns_fit_grid(struct vsync *vsync, const struct grid *grid, nanos off_grid)
{
    const nanos usual_noise = nanos_min(VSYNC_MARGIN * 3 / 2, grid_periods(grid, 0.2));
    const nanos too_far = nanos_max(usual_noise, grid_periods(grid, 0.1));
    const nanos size = size_up_to(off_grid, nanos_max(grid_periods(grid, 0.25), 2 * VSYNC_MARGIN));
    vsync->misfit += (size - vsync->misfit) / RECENT_FRAMES / 2;
    return vsync->misfit < (vsync->noisy ? 2 * too_far : too_far);
}

static void learn_from_interval(struct vsync *vsync, struct grid *grid, nanos error, int64_t slots)
{
    const nanos most = grid_periods(grid, 0.25);
    if (vsync->weight < MOST_WEIGHT)
        vsync->weight++;
    grid->period += (double)nanos_within(error, most) / (double)slots / vsync->weight;
    vsync->jitter += (size_up_to(error, VSYNC_MARGIN) - vsync->jitter) /
                     nanos_min(vsync->weight - FIRST_WEIGHT + 1, RECENT_FRAMES);
}

/* An early present did not block: either the vsync came sooner than predicted, or the driver has
 * room to queue frames. Frames move earlier, by ever larger steps, until a present blocks. */
static bool seek_vsync(struct vsync *vsync, struct grid *grid)
{
    grid->origin -= nanos_min(VSYNC_MARGIN << vsync->unblocked, grid_periods(grid, 0.75));
    return ++vsync->unblocked < MOST_UNBLOCKED;
}

/* A short wait may be the driver's own overhead, so it counts only if it ends when expected. */
static bool waited_for_vsync(nanos wait, nanos off_grid)
{
    const nanos near = VSYNC_MARGIN / 2;
    return wait > near || (wait > VSYNC_LEAST_WAIT && size_up_to(off_grid, near) < near);
}

/* When the vsync probably was. A present can return after it but never before, so the earlier of
 * two estimates counts. An estimate that is later than predicted moves the grid only half way. */
static nanos likely_vsync(nanos predicted, nanos returned, nanos by_last_return)
{
    const nanos reading = nanos_min(returned, by_last_return);
    return nanos_min(reading, predicted + (reading - predicted) / 2);
}

bool vsync_follow(struct vsync *vsync, struct grid *grid, const struct present *present,
                  int64_t *slot)
{
    const int64_t target = *slot;
    const int64_t made =
        nanos_max(target, grid_slot_at(grid, present->returned + grid_periods(grid, 0.25)));
    const nanos predicted = grid_time(grid, made);
    const nanos off_grid = present->returned - predicted;
    const nanos overhead = vsync->overhead + vsync->trial_overhead;
    const nanos wait = present_wait(present) - overhead;
    const nanos spare = grid_time(grid, target) - present->ready - overhead;
    const bool waited = waited_for_vsync(wait, off_grid);
    const bool early = spare >= VSYNC_MARGIN / 2;
    const bool chained = vsync->chained;
    const bool missed_before = vsync->missed;
    vsync->chained = false;
    vsync->missed = false;
    vsync->extra_margin -= vsync->extra_margin / vsync->decay_frames;
    vsync->overhead -= vsync->overhead / SLOWEST_DECAY_FRAMES;
    end_trial(vsync, grid, waited);

    if (!waited)
        return !early || seek_vsync(vsync, grid);
    vsync->unblocked = 0;
    *slot = made;
    grid_pin(grid, made, present->returned);
    if (present_stalled(present, grid_periods(grid, 1)))
        return true;

    const int64_t slots = made - vsync->last_slot;
    const nanos by_last_return = vsync->last_return + grid_periods(grid, (double)slots);
    if (chained)
        grid_pin(grid, made, likely_vsync(predicted, present->returned, by_last_return));
    vsync->last_return = present->returned;
    vsync->last_slot = made;
    vsync->chained = true;

    if (!returns_fit_grid(vsync, grid, off_grid))
        return false;
    if (!chained || spare < 0)
        return true;
    if (made > target)
        return !early || explain_miss(vsync, grid, missed_before);
    learn_from_interval(vsync, grid, present->returned - by_last_return, slots);
    note_lateness(vsync, grid, off_grid, wait);
    return true;
}
