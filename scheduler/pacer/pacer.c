#include "scheduler/pacer/pacer.h"

#include "scheduler/pacer/plan.h"

/* Callbacks that sleep for less than this have not waited for a vsync. */
#define LEAST_DRAWING_WAIT (500 * MICROSECOND)

enum {
    EVENTS_TO_REGAIN_TRUST = 8
};

/* Modes */

static double timer_period(const struct pacer *pacer)
{
    if (pacer->most_hz == 0)
        return pacer->claims.period;
    return (double)SECOND / (pacer_is_uncapped(pacer) ? MOST_HZ : pacer->most_hz);
}

/* The last frame keeps its time. */
static void set_grid_period(struct pacer *pacer, double period)
{
    grid_pin(&pacer->grid, pacer->slot, grid_time(&pacer->grid, pacer->slot));
    pacer->grid.period = period;
    pacer->next_slot = pacer->slot + 1;
}

static void leave_display(struct pacer *pacer)
{
    pacer->mode = PACER_ON_TIMER;
    pacer->next_search = (struct backoff){0};
    set_grid_period(pacer, timer_period(pacer));
    if (pacer->most_hz == 0)
        grid_pin(&pacer->grid, pacer->next_slot, pacer->ended);
}

/* Enters or leaves PACER_ON_EVENTS, after a change to anything that decides it. */
static void choose_clock(struct pacer *pacer)
{
    const bool outruns_display = pacer_is_uncapped(pacer) && pacer->claims.vsync != FLOOP_VSYNC_ON;
    const bool on_events =
        pacer->claims.events != FLOOP_EVENTS_NONE && !pacer->distrusts_events && !outruns_display;
    if (on_events == (pacer->mode == PACER_ON_EVENTS))
        return;
    vsync_events_restart(&pacer->events);
    if (on_events) {
        set_grid_period(pacer, pacer_display_period(pacer));
        pacer->mode = PACER_ON_EVENTS;
    } else {
        leave_display(pacer);
    }
}

static void distrust_events(struct pacer *pacer)
{
    pacer->distrusts_events = true;
    backoff_note_failure(&pacer->next_trust, pacer->costs.count);
    choose_clock(pacer);
}

void pacer_init(struct pacer *pacer, double hz)
{
    *pacer = (struct pacer){.claims.vsync = FLOOP_VSYNC_OFF};
    pacer_set_display(pacer, hz, FLOOP_EVENTS_NONE);
}

void pacer_set_display(struct pacer *pacer, double hz, floop_vsync_events events)
{
    pacer->claims.period = (double)SECOND / hz;
    pacer->claims.events = events;
    pacer->vsync = (struct vsync){0};
    pacer->distrusts_events = false;
    pacer->next_trust = (struct backoff){0};
    pacer->holds_event = false;
    leave_display(pacer);
    choose_clock(pacer);
    pacer_rest(pacer);
}

void pacer_expect(struct pacer *pacer, floop_vsync expected)
{
    if (pacer->mode == PACER_SEARCHING && pacer->claims.vsync != expected)
        pacer->mode = PACER_ON_TIMER;
    pacer->claims.vsync = expected;
    choose_clock(pacer);
}

void pacer_set_cap(struct pacer *pacer, double most_hz)
{
    pacer->most_hz = most_hz;
    if (!pacer_is_on_display(pacer))
        set_grid_period(pacer, timer_period(pacer));
    choose_clock(pacer);
}

void pacer_prefer(struct pacer *pacer, floop_frame_preference preference)
{
    pacer->preference = preference;
}

void pacer_rest(struct pacer *pacer)
{
    pacer->resting = true;
    vsync_events_forgive(&pacer->events);
}

/* Timestamps */

/* The grid moves with each noisy present. Timestamps must be even, so each one closes only a
 * little of its distance from the grid. */
static nanos steady_time(const struct grid *grid, nanos previous, int64_t periods, nanos ideal)
{
    const nanos steady = previous + grid_periods(grid, (double)periods);
    const nanos error = ideal - steady;
    if (nanos_abs(error) > grid_periods(grid, 0.75))
        return ideal;
    return steady + nanos_within(error / 16, grid_periods(grid, 0.02));
}

static int64_t take_slot(struct pacer *pacer, const struct frame_plan *plan, nanos now)
{
    struct grid *grid = &pacer->grid;
    const int64_t slot = nanos_max(pacer->next_slot, grid_slot_at(grid, now));
    const bool extra = plan->eager && now < grid_time(grid, slot - (pacer->most_hz == 0));
    if (!pacer_is_on_display(pacer) && (plan->rested || extra))
        grid_pin(grid, slot, now);
    return slot;
}

/* The slot that the frame should have had. */
static int64_t wanted_slot(const struct pacer *pacer, nanos requested)
{
    if (requested > pacer->ended)
        return plan_first_slot(pacer, requested);
    /* Until the vsync is found, the display may be slower than the grid. A slot that is skipped
     * after a blocked present is then no miss. */
    const bool may_be_slower =
        !pacer_is_on_display(pacer) && pacer->claims.vsync == FLOOP_VSYNC_ON && pacer->blocked;
    return pacer->slot + plan_stride(pacer) + (may_be_slower || pacer->drains);
}

static bool knows_vsync(const struct pacer *pacer)
{
    return pacer->mode == PACER_ON_VSYNC ||
           (pacer->mode == PACER_ON_EVENTS && pacer->events.settled);
}

static unsigned count_missed(const struct pacer *pacer, int64_t slots_late)
{
    /* A timer that is faster than the display is only a limit, and owes no frames. */
    const bool owes_frames =
        pacer_is_on_display(pacer)
            ? knows_vsync(pacer)
            : !pacer_is_uncapped(pacer) &&
                  !(pacer->blocked && pacer->grid.period < pacer->claims.period);
    const int64_t stride = plan_stride(pacer);
    const int64_t missed = (nanos_max(0, slots_late) + stride - 1) / stride;
    return owes_frames ? (unsigned)nanos_min(missed, UINT32_MAX) : 0;
}

/* Under a cap, a frame that needs more than a period has until the next one is due. */
static nanos deadline_of(const struct pacer *pacer, int64_t slot)
{
    const struct grid *grid = &pacer->grid;
    if (pacer_is_uncapped(pacer) && !pacer_is_on_display(pacer))
        return grid_time(grid, slot) + pacer_period(pacer);
    if (pacer->mode == PACER_ON_VSYNC && pacer->waits_in_drawing)
        return grid_time(grid, slot + 1 + plan_stride(pacer));
    return grid_time(grid,
                     slot + (plan_lead(pacer) > pacer_period(pacer) ? plan_stride(pacer) : 1));
}

void pacer_begin_frame(struct pacer *pacer, const struct frame_plan *plan, nanos now,
                       floop_frame *frame)
{
    const struct grid *grid = &pacer->grid;
    if (pacer->mode == PACER_ON_EVENTS &&
        now >= vsync_events_patience(&pacer->events, grid->period))
        distrust_events(pacer);
    const bool on_vsync = knows_vsync(pacer);
    const int64_t wanted = wanted_slot(pacer, plan->requested);
    const int64_t slot = take_slot(pacer, plan, now);

    const nanos previous = nanos_from_ms(frame->time);
    nanos time = grid_time(grid, slot);
    if (on_vsync && pacer->aligned && !plan->rested)
        time = steady_time(grid, previous, slot - pacer->slot, time);
    const nanos least_step = nanos_min(grid_periods(grid, 0.125), pacer_period(pacer) / 8);
    time = nanos_max(time, previous + (plan->rested ? 0 : least_step));
    const double period_ms = pacer_display_period(pacer) / (double)MILLISECOND;
    const double usual_ms = grid->period * (double)plan_stride(pacer) / (double)MILLISECOND;
    *frame = (floop_frame){
        .time = nanos_to_ms(time),
        .delta = plan->rested ? usual_ms : nanos_to_ms(time - previous),
        .deadline = nanos_to_ms(deadline_of(pacer, slot)),
        .period = period_ms,
        .number = frame->number + 1,
        .missed = plan->rested ? 0 : count_missed(pacer, slot - wanted),
        .paced_by = on_vsync ? FLOOP_PACED_BY_VSYNC : FLOOP_PACED_BY_TIMER,
        .by_events = on_vsync && pacer->mode == PACER_ON_EVENTS,
    };

    pacer->vsync.chained = pacer->vsync.chained && !plan->rested;
    pacer->aligned = on_vsync && (pacer->aligned || time == grid_time(grid, slot));
    pacer->number = frame->number;
    pacer->slot = slot;
    pacer->next_slot = slot + 1;
    const nanos possible = nanos_max(plan->safe, nanos_max(plan->requested, pacer->ended));
    pacer->overdue = on_vsync && !plan->rested && !plan->eager ? nanos_max(0, now - possible) : 0;
    pacer->eager = plan->eager;
    pacer->rested = plan->rested;
    pacer->unready = pacer->claims.events == FLOOP_EVENTS_READY && pacer->events.owed;
    pacer->drains = false;
    pacer->resting = false;
    pacer->running = true;
}

/* Learning from presents */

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

/* A frame that started late cost that much more, unless no plan could have saved it. */
static void record_cost(struct pacer *pacer, nanos cost, nanos now)
{
    const nanos period = pacer_period(pacer);
    costs_add(&pacer->costs, cost + (cost + pacer->overdue < period ? pacer->overdue : 0), period,
              now);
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
    record_cost(pacer, present->ready - times->started, times->presented);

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
        leave_display(pacer);
}

/* Learning from events */

/* A miss may be the first of a heavier scene, whose cost takes this many frames to become typical.
 */
static void note_miss(struct pacer *pacer)
{
    if (!knows_vsync(pacer) || pacer->rested)
        return;
    pacer->wary_until = pacer->number + RECENT_COSTS / 2;
    pacer->wary_cost = costs_last(&pacer->costs);
}

static bool fits_period(const struct pacer *pacer, nanos cost)
{
    return knows_vsync(pacer) && cost + VSYNC_MARGIN < pacer_period(pacer);
}

/* A frame that is late takes the next vsync. A frame for that same one would queue behind it, and
 * so would every frame after. Only frames that are often too slow gain by such a queue. Once they
 * are over, one slot without a frame drains it. */
static void leave_queue_empty(struct pacer *pacer, nanos presented)
{
    const struct grid *grid = &pacer->grid;
    const bool fits = fits_period(pacer, pacer->costs.of_late);
    const bool is_calm = fits && fits_period(pacer, pacer->costs.of_long);
    pacer->drains = is_calm && pacer->may_have_queued && pacer->blocked;
    pacer->may_have_queued = !is_calm && (pacer->may_have_queued || !fits);
    int64_t made = pacer->next_slot;
    if (pacer->blocked)
        made = grid_slot_at(grid, presented + grid_periods(grid, 0.5)) + pacer->drains;
    else if (fits)
        made = grid_slot_at(grid, presented) + 1;
    pacer->drains = pacer->drains || (pacer->rested && made > pacer->next_slot);
    pacer->next_slot = nanos_max(pacer->next_slot, made);
}

/* With events a present has nothing to wait for, so any other wait in it is the frame's cost. */
static void end_frame_on_events(struct pacer *pacer, const struct frame_times *times,
                                const struct present *present)
{
    const bool can_queue = times->shown && pacer->claims.events == FLOOP_EVENTS_CLOCK &&
                           pacer->claims.vsync != FLOOP_VSYNC_OFF;
    pacer->blocked = can_queue && vsync_events_explain_wait(&pacer->events, &pacer->grid, present);
    const nanos done = pacer->blocked || pacer->unready ? present->ready : present->returned;
    record_cost(pacer, done - times->started, times->presented);
    if (done > grid_time(&pacer->grid, pacer->slot + 1))
        note_miss(pacer);
    if (can_queue)
        leave_queue_empty(pacer, times->presented);
    pacer->waits_in_drawing = false;
    pacer->ended = times->presented;
}

static void take_in_event(struct pacer *pacer, struct vsync_event event, nanos now)
{
    if (!vsync_events_receive(&pacer->events, &pacer->claims, event, now) ||
        pacer->mode != PACER_ON_EVENTS)
        return;
    if (!vsync_events_follow(&pacer->events, &pacer->claims, &pacer->grid, event)) {
        distrust_events(pacer);
    } else if (pacer->claims.events == FLOOP_EVENTS_READY &&
               pacer->events.last_slot > pacer->next_slot) {
        pacer->next_slot = pacer->events.last_slot;
        note_miss(pacer);
    }
}

void pacer_hear(struct pacer *pacer, struct vsync_event event, nanos now)
{
    pacer->holds_event = pacer->running;
    pacer->held_event = event;
    if (!pacer->running)
        take_in_event(pacer, event, now);
}

static void review_events(struct pacer *pacer, const struct frame_times *times)
{
    if (times->shown)
        vsync_events_note_frame(&pacer->events, (struct shown_frame){
                                                    .number = pacer->number,
                                                    .slot = pacer->slot,
                                                    .done = times->presented,
                                                    .capped = plan_stride(pacer) > 1,
                                                });
    if (pacer->holds_event)
        pacer_hear(pacer, pacer->held_event, times->presented);
    if (pacer->mode == PACER_ON_EVENTS && vsync_events_miss_presents(&pacer->events)) {
        distrust_events(pacer);
    } else if (pacer->distrusts_events && pacer->events.timely >= EVENTS_TO_REGAIN_TRUST &&
               backoff_is_over(&pacer->next_trust, pacer->costs.count)) {
        pacer->distrusts_events = false;
        choose_clock(pacer);
    }
}

void pacer_end_frame(struct pacer *pacer, const struct frame_times *times)
{
    const struct present present = {
        .ready = nanos_min(times->drawn + times->present_cpu, times->presented),
        .returned = times->presented,
    };
    pacer->running = false;
    pacer->shown = times->shown;
    if (pacer->mode == PACER_ON_EVENTS) {
        end_frame_on_events(pacer, times, &present);
    } else {
        const struct present wait = find_wait(pacer, times, present);
        learn_from_present(pacer, times, &wait);
    }
    if (pacer->claims.events != FLOOP_EVENTS_NONE)
        review_events(pacer, times);
}
