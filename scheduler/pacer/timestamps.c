/* Gives a frame that begins its slot, and what it is told. */
#include "scheduler/pacer/parts.h"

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

static unsigned count_missed(const struct pacer *pacer, int64_t slots_late)
{
    /* A timer that is faster than the display is only a limit, and owes no frames. */
    const bool owes_frames =
        pacer_is_on_display(pacer)
            ? pacer_knows_vsync(pacer)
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
        pacer_distrust_events(pacer);
    const bool on_vsync = pacer_knows_vsync(pacer);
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
    pacer->unready = pacer->claims.events == FLOOP_VSYNC_EVENTS_READY && pacer->events.owed;
    pacer->drains = false;
    pacer->resting = false;
    pacer->running = true;
}
