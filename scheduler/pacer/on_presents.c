/* What the pacer makes of a frame while only blocked presents tell the vsync. */
#include "scheduler/pacer/parts.h"

/* Callbacks that sleep for less than this have not waited for a vsync. */
#define LEAST_DRAWING_WAIT (500 * MICROSECOND)

static void watch_for_vsync(struct pacer *pacer, const struct present *present)
{
    const floop_vsync expected = pacer->claims.vsync;
    const nanos suspicious =
        expected == FLOOP_VSYNC_OFF ? pacer_period(pacer) / 2 : VSYNC_LEAST_WAIT;
    if (!backoff_is_over(&pacer->next_search, pacer->costs.count) ||
        (expected != FLOOP_VSYNC_ON && present_wait(present) <= suspicious))
        return;
    pacer->mode = PACER_SEARCHING;
    vsync_search_begin(&pacer->search, expected == FLOOP_VSYNC_ON);
}

static void lock(struct pacer *pacer, nanos returned)
{
    const double nominal = pacer->claims.period;
    const double period = vsync_search_period(&pacer->search, nominal);
    const bool drawing_is_slow = (double)pacer->search.typical.ready > period / 2;
    pacer->mode = PACER_ON_VSYNC;
    pacer->may_be_faster =
        period > nominal * 1.5 || (drawing_is_slow && !times_agree(period, nominal, nominal));
    pacer->grid.period = period;
    grid_pin(&pacer->grid, pacer->next_slot, returned);
    const bool same_again = times_agree(period, pacer->vsync.punctual_period, period);
    if (!same_again)
        costs_forget(&pacer->costs);
    pacer->vsync = vsync_start(&pacer->grid, pacer->next_slot, same_again);
}

/* Slow frames fill the driver's queue slowly, so they get more tries to find a promised vsync. */
static double periods_gained(const struct pacer *pacer, const struct present *present)
{
    const double took = (double)(present->returned - pacer->returned) / pacer->claims.period;
    return pacer->search.promised && pacer->eager && took < 1 ? 1 - took : 1;
}

static void search(struct pacer *pacer, const struct present *present, bool blocked)
{
    const struct vsync_sample sample = {present->ready - pacer->returned,
                                        present->returned - pacer->returned};
    const bool is_sample = blocked && pacer->blocked && pacer->eager;
    const enum vsync_verdict verdict = vsync_search_add(
        &pacer->search, is_sample ? &sample : NULL, blocked ? 0 : periods_gained(pacer, present));
    if (verdict == VSYNC_FOUND) {
        lock(pacer, present->returned);
    } else if (verdict == VSYNC_ABSENT) {
        pacer->mode = PACER_ON_TIMER;
        backoff_note_failure(&pacer->next_search, pacer->costs.count);
    }
}

/* Returns false if the display no longer keeps to the grid. */
static bool follow(struct pacer *pacer, const struct present *present, bool blocked)
{
    struct grid *grid = &pacer->grid;
    /* Under a cap the driver's queue drains, and then a present need not block. */
    if (!blocked && plan_stride(pacer) > 1) {
        pacer->vsync.chained = false;
        return true;
    }
    if (pacer->eager && blocked && pacer->vsync.chained) {
        const nanos due = grid_time(grid, pacer->next_slot);
        if (present->returned < due - grid_periods(grid, 0.3))
            return false;
        if (present->ready < due - grid_periods(grid, 0.5))
            pacer->may_be_faster = grid->period > pacer->claims.period * 1.5;
    }
    return vsync_follow(&pacer->vsync, grid, present, &pacer->next_slot);
}

/* A driver that waits in the first drawing call looks like a present that comes before any work. */
static struct present find_wait(struct pacer *pacer, const struct frame_times *times,
                                struct present present)
{
    if (pacer->mode != PACER_ON_VSYNC)
        pacer->waits_in_drawing = times->shown && present_wait(&present) <= VSYNC_LEAST_WAIT &&
                                  times->drawing_wait > LEAST_DRAWING_WAIT;
    if (!pacer->waits_in_drawing)
        return present;
    return (struct present){times->started, times->started + nanos_max(0, times->drawing_wait)};
}

/* A promised vsync may hold frames up in a way that we cannot see, as by a busy wait. While they
 * fill their periods, they go back to back, as in a plain loop. */
static bool may_hide_its_wait(const struct pacer *pacer, const struct frame_times *times)
{
    return pacer->search.promised && pacer->search.count == 0 && pacer->most_hz == 0 &&
           (double)(times->presented - pacer->ended) >= 0.9 * pacer->claims.period && pacer->eager;
}

static void learn_from_present(struct pacer *pacer, const struct frame_times *times,
                               const struct present *present)
{
    const bool stalled = present_stalled(present, pacer_period(pacer));
    const bool blocked = times->shown && !stalled && present_wait(present) > VSYNC_LEAST_WAIT;
    pacer_record_cost(pacer, present->ready - times->started, times->presented);

    bool keeps_to_grid = true;
    if (times->shown && pacer->mode == PACER_ON_VSYNC)
        keeps_to_grid = follow(pacer, present, blocked);
    else if (times->shown && !stalled && pacer->mode == PACER_ON_TIMER)
        watch_for_vsync(pacer, present);
    else if (times->shown && !blocked && may_hide_its_wait(pacer, times))
        vsync_search_begin(&pacer->search, true);
    else if (times->shown && !stalled)
        search(pacer, present, blocked);
    pacer->blocked = blocked;
    pacer->returned = present->returned;
    pacer->ended = times->presented;
    if (!keeps_to_grid)
        pacer_leave_display(pacer);
}

void pacer_end_on_presents(struct pacer *pacer, const struct frame_times *times,
                           struct present present)
{
    const struct present wait = find_wait(pacer, times, present);
    learn_from_present(pacer, times, &wait);
}
