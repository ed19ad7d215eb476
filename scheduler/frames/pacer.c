#include "scheduler/frames/pacer.h"

#include <string.h>

static const double DEFAULT_HZ = 60;

enum {
    MOST_SEARCH_FRAMES = 3 * VSYNC_MOST_SAMPLES,
    MOST_SEARCH_UNBLOCKED = 4,
    FIRST_SEARCH_PAUSE = 64, /* It counts frames, and doubles after each search that fails. */
    LONGEST_SEARCH_PAUSE = 4096,
    RECHECK_FRAMES = 32,
    /* A frame is expected to cost as much as the third slowest of the recent ones, so that a rare
     * slow frame does not move the others. */
    COST_RANK = 2,
};

static void leave_vsync(struct pacer *pacer)
{
    pacer->mode = PACER_ON_TIMER;
    pacer->grid.period = pacer->nominal_period;
    pacer->search_from = 0;
    pacer->search_pause = FIRST_SEARCH_PAUSE;
    grid_pin(&pacer->grid, pacer->next_slot, pacer->ended);
}

void pacer_init(struct pacer *pacer, double hz)
{
    *pacer = (struct pacer){0};
    pacer_set_display(pacer, hz, false);
}

void pacer_set_display(struct pacer *pacer, double hz, bool attached)
{
    pacer->nominal_period = (double)SECOND / (hz > 0 ? hz : DEFAULT_HZ);
    pacer->expected = attached ? FLOOP_VSYNC_UNKNOWN : FLOOP_VSYNC_OFF;
    pacer->vsync = (struct vsync){0};
    leave_vsync(pacer);
    pacer_rest(pacer);
}

void pacer_expect(struct pacer *pacer, floop_vsync expected)
{
    if (pacer->mode == PACER_SEARCHING && pacer->expected != expected)
        pacer->mode = PACER_ON_TIMER;
    pacer->expected = expected;
}

void pacer_rest(struct pacer *pacer)
{
    pacer->resting = true;
}

nanos pacer_period(const struct pacer *pacer)
{
    return grid_periods(&pacer->grid, 1);
}

/* Planning */

/* An eager frame starts early, to test the display. This is when the next frame starts if it is to
 * be one, or else NEVER. */
static nanos eager_start(const struct pacer *pacer)
{
    if (pacer->mode == PACER_ON_VSYNC)
        return pacer->may_be_faster && pacer->frames % RECHECK_FRAMES == 0 ? pacer->ended : NEVER;
    if (pacer->mode == PACER_ON_TIMER)
        return NEVER;
    const nanos start = pacer->ended + vsync_search_delay(&pacer->search, pacer->nominal_period);
    /* Unless a vsync is promised, the test may move a frame by one slot but adds none. */
    const bool allowed = (pacer->expected == FLOOP_VSYNC_ON && pacer->shown) ||
                         (pacer->blocked && start >= grid_time(&pacer->grid, pacer->next_slot - 1));
    return allowed ? start : NEVER;
}

static nanos latest_start(const struct pacer *pacer, int64_t slot)
{
    const struct grid *grid = &pacer->grid;
    return nanos_max(grid_time(grid, slot), grid_time(grid, slot + 1) - pacer->cost);
}

/* The first slot that a frame requested at this time can be expected to serve. */
static int64_t first_slot(const struct pacer *pacer, nanos requested)
{
    if (requested <= pacer->ended)
        return pacer->next_slot;
    const int64_t slot = nanos_max(pacer->next_slot, grid_slot_at(&pacer->grid, requested));
    return slot + (pacer->mode == PACER_ON_VSYNC && requested > latest_start(pacer, slot));
}

struct frame_plan pacer_plan(const struct pacer *pacer, nanos requested)
{
    struct frame_plan plan = {.requested = requested, .start = requested, .latest = requested};
    plan.rested = pacer->resting || requested - pacer->ended >= (nanos)(2 * pacer->grid.period);
    if (plan.rested)
        return plan;

    const int64_t slot = first_slot(pacer, requested);
    const nanos eager = eager_start(pacer);
    plan.start = grid_time(&pacer->grid, slot);
    plan.latest = latest_start(pacer, slot);
    if (eager != NEVER && requested <= eager + grid_periods(&pacer->grid, 0.25)) {
        plan.start = eager;
        plan.latest = nanos_max(eager, requested) + VSYNC_MARGIN;
        plan.eager = true;
    } else if (pacer->mode == PACER_ON_VSYNC) {
        plan.start = nanos_max(plan.start, plan.latest - vsync_margin(&pacer->vsync));
        /* Tasks may use most of the margin. The rest is for a frame that is slower than usual. */
        plan.latest = nanos_min(plan.latest, plan.start + VSYNC_MARGIN * 3 / 4);
    }
    return plan;
}

/* Timestamps */

/* The grid moves with each noisy present. Timestamps must be even, so each one closes only a
 * little of its distance from the grid. */
static nanos steady_time(const struct grid *grid, nanos previous, int64_t periods, nanos ideal)
{
    const nanos steady = previous + grid_periods(grid, (double)periods);
    const nanos error = ideal - steady;
    const nanos far = grid_periods(grid, 0.75);
    if (error > far || error < -far)
        return ideal;
    const nanos most = grid_periods(grid, 0.02);
    return steady + nanos_max(-most, nanos_min(error / 16, most));
}

static int64_t take_slot(struct pacer *pacer, const struct frame_plan *plan, nanos now)
{
    struct grid *grid = &pacer->grid;
    const int64_t slot = nanos_max(pacer->next_slot, grid_slot_at(grid, now));
    const bool extra = plan->eager && now < grid_time(grid, slot - 1);
    if (pacer->mode != PACER_ON_VSYNC && (plan->rested || extra))
        grid_pin(grid, slot, now);
    return slot;
}

/* The slot that the frame should have had. Each slot that it is later than this is a miss. */
static int64_t wanted_slot(const struct pacer *pacer, nanos requested)
{
    if (requested > pacer->ended)
        return first_slot(pacer, requested);
    /* Until the vsync is found, the display may be slower than the grid. A slot that is skipped
     * after a blocked present is then no miss. */
    const bool may_be_slower =
        pacer->mode != PACER_ON_VSYNC && pacer->expected == FLOOP_VSYNC_ON && pacer->blocked;
    return pacer->slot + 1 + may_be_slower;
}

void pacer_begin_frame(struct pacer *pacer, const struct frame_plan *plan, nanos now,
                       floop_frame *frame)
{
    const struct grid *grid = &pacer->grid;
    const bool on_vsync = pacer->mode == PACER_ON_VSYNC;
    const int64_t wanted = wanted_slot(pacer, plan->requested);
    const int64_t slot = take_slot(pacer, plan, now);

    const nanos previous = nanos_from_ms(frame->time);
    nanos time = grid_time(grid, slot);
    if (on_vsync && pacer->aligned && !plan->rested)
        time = steady_time(grid, previous, slot - pacer->slot, time);
    time = nanos_max(time, previous + (plan->rested ? 0 : grid_periods(grid, 0.125)));
    const double period_ms = grid->period / (double)MILLISECOND;
    *frame = (floop_frame){
        .time = nanos_to_ms(time),
        .delta = plan->rested ? period_ms : nanos_to_ms(time - previous),
        .deadline = nanos_to_ms(grid_time(grid, slot + 1)),
        .period = period_ms,
        .number = frame->number + 1,
        .missed = plan->rested ? 0 : (unsigned)nanos_max(0, nanos_min(slot - wanted, UINT32_MAX)),
        .paced_by = on_vsync ? FLOOP_PACED_BY_VSYNC : FLOOP_PACED_BY_TIMER,
    };

    pacer->vsync.chained = pacer->vsync.chained && !plan->rested;
    pacer->aligned = on_vsync && (pacer->aligned || time == grid_time(grid, slot));
    pacer->slot = slot;
    pacer->next_slot = slot + 1;
    pacer->eager = plan->eager;
    pacer->resting = false;
}

/* Learning */

static void record_cost(struct pacer *pacer, nanos cost)
{
    nanos costs[PACER_COSTS];
    pacer->costs[pacer->frames++ % PACER_COSTS] = cost;
    memcpy(costs, pacer->costs, sizeof costs);
    pacer->cost = nanos_ranked(costs, PACER_COSTS, COST_RANK);
}

static void watch_for_vsync(struct pacer *pacer, const struct present *present)
{
    const nanos suspicious =
        pacer->expected == FLOOP_VSYNC_OFF ? grid_periods(&pacer->grid, 0.5) : VSYNC_LEAST_WAIT;
    if (pacer->frames < pacer->search_from ||
        (pacer->expected != FLOOP_VSYNC_ON && present_wait(present) <= suspicious))
        return;
    pacer->mode = PACER_SEARCHING;
    pacer->search.count = 0;
    pacer->search.promised = pacer->expected == FLOOP_VSYNC_ON;
    pacer->search_frames = 0;
    pacer->search_unblocked = 0;
}

static void give_up_search(struct pacer *pacer)
{
    pacer->mode = PACER_ON_TIMER;
    pacer->search_from = pacer->frames + pacer->search_pause;
    if (pacer->search_pause < LONGEST_SEARCH_PAUSE)
        pacer->search_pause *= 2;
}

static bool agree(double a, double b, double period)
{
    return a - b < period / 20 && b - a < period / 20;
}

/* The display's period, from the interval between presents. If frames are too slow to make every
 * vsync, that interval is a multiple of the period, and the nominal rate tells which multiple. */
static double period_behind(struct vsync_sample typical, double nominal)
{
    const double interval = (double)typical.returned;
    const double multiple = (double)(int64_t)(interval / nominal + 0.5);

    const bool too_slow = (double)typical.ready > (multiple - 1) * nominal;
    return multiple > 1 && agree(interval, multiple * nominal, nominal) && too_slow
               ? interval / multiple
               : interval;
}

static void lock(struct pacer *pacer, struct vsync_sample typical, nanos returned)
{
    const double nominal = pacer->nominal_period;
    const double period = period_behind(typical, nominal);
    pacer->mode = PACER_ON_VSYNC;
    pacer->may_be_faster = period > nominal * 1.5 ||
                           ((double)typical.ready > period / 2 && !agree(period, nominal, nominal));
    pacer->grid.period = period;
    grid_pin(&pacer->grid, pacer->next_slot, returned);
    const bool same_again = agree(period, pacer->vsync.punctual_period, period);
    pacer->vsync = vsync_start(&pacer->grid, pacer->next_slot, same_again);
}

static void search(struct pacer *pacer, const struct present *present, bool blocked)
{
    enum vsync_verdict verdict = VSYNC_UNDECIDED;
    struct vsync_sample typical = {0};
    if (blocked && pacer->blocked && pacer->eager) {
        const struct vsync_sample sample = {present->ready - pacer->ended,
                                            present->returned - pacer->ended};
        verdict = vsync_search_add(&pacer->search, sample, &typical);
    }
    pacer->search_unblocked = blocked ? 0 : pacer->search_unblocked + 1;
    if (verdict == VSYNC_FOUND)
        lock(pacer, typical, present->returned);
    else if (verdict == VSYNC_ABSENT || pacer->search_unblocked == MOST_SEARCH_UNBLOCKED ||
             ++pacer->search_frames == MOST_SEARCH_FRAMES)
        give_up_search(pacer);
}

/* Returns false if the display no longer keeps to the grid. */
static bool follow(struct pacer *pacer, const struct present *present, bool blocked)
{
    struct grid *grid = &pacer->grid;
    if (pacer->eager && blocked && pacer->vsync.chained) {
        const nanos due = grid_time(grid, pacer->next_slot);
        if (present->returned < due - grid_periods(grid, 0.3))
            return false;
        if (present->ready < due - grid_periods(grid, 0.5))
            pacer->may_be_faster = grid->period > pacer->nominal_period * 1.5;
    }
    return vsync_follow(&pacer->vsync, grid, present, &pacer->next_slot);
}

void pacer_end_frame(struct pacer *pacer, const struct frame_times *times)
{
    const struct present present = {
        .ready = nanos_min(times->drawn + times->present_cpu, times->presented),
        .returned = times->presented,
    };
    const bool stalled = present_stalled(&present, &pacer->grid);
    const bool blocked = times->shown && !stalled && present_wait(&present) > VSYNC_LEAST_WAIT;
    record_cost(pacer, present.ready - times->started);

    bool keeps_to_grid = true;
    if (times->shown && pacer->mode == PACER_ON_VSYNC)
        keeps_to_grid = follow(pacer, &present, blocked);
    else if (times->shown && !stalled && pacer->mode == PACER_ON_TIMER)
        watch_for_vsync(pacer, &present);
    else if (times->shown && !stalled)
        search(pacer, &present, blocked);
    pacer->shown = times->shown;
    pacer->blocked = blocked;
    pacer->ended = times->presented;
    if (!keeps_to_grid)
        leave_vsync(pacer);
}
