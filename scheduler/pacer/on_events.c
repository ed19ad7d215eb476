/* What the pacer makes of a display's events, and of the frames that they pace. */
#include "scheduler/pacer/parts.h"

enum {
    EVENTS_TO_REGAIN_TRUST = 8
};

/* A miss may be the first of a heavier scene, whose cost takes this many frames to become typical.
 */
static void note_miss(struct pacer *pacer)
{
    if (!pacer_knows_vsync(pacer) || pacer->rested)
        return;
    pacer->wary_until = pacer->number + RECENT_COSTS / 2;
    pacer->wary_cost = costs_last(&pacer->costs);
}

static bool fits_period(const struct pacer *pacer, nanos cost)
{
    return pacer_knows_vsync(pacer) && cost + VSYNC_MARGIN < pacer_period(pacer);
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
void pacer_end_on_events(struct pacer *pacer, const struct frame_times *times,
                         const struct present *present)
{
    const bool can_queue = times->shown && pacer->claims.events == FLOOP_VSYNC_EVENTS_CLOCK &&
                           pacer->claims.vsync != FLOOP_VSYNC_OFF;
    pacer->blocked = can_queue && vsync_events_explain_wait(&pacer->events, &pacer->grid, present);
    const nanos done = pacer->blocked || pacer->unready ? present->ready : present->returned;
    pacer_record_cost(pacer, done - times->started, times->presented);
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
        pacer_distrust_events(pacer);
    } else if (pacer->claims.events == FLOOP_VSYNC_EVENTS_READY &&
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

void pacer_review_events(struct pacer *pacer, const struct frame_times *times)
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
        pacer_distrust_events(pacer);
    } else if (pacer->distrusts_events && pacer->events.timely >= EVENTS_TO_REGAIN_TRUST &&
               backoff_is_over(&pacer->next_trust, pacer->costs.count)) {
        pacer->distrusts_events = false;
        pacer_choose_clock(pacer);
    }
}
