#include "scheduler/pacer/pacer.h"

#include "scheduler/pacer/parts.h"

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

void pacer_leave_display(struct pacer *pacer)
{
    pacer->mode = PACER_ON_TIMER;
    pacer->next_search = (struct backoff){0};
    set_grid_period(pacer, timer_period(pacer));
    if (pacer->most_hz == 0)
        grid_pin(&pacer->grid, pacer->next_slot, pacer->ended);
}

void pacer_choose_clock(struct pacer *pacer)
{
    const bool outruns_display = pacer_is_uncapped(pacer) && pacer->claims.vsync != FLOOP_VSYNC_ON;
    const bool on_events = pacer->claims.events != FLOOP_VSYNC_EVENTS_NONE &&
                           !pacer->distrusts_events && !outruns_display;
    if (on_events == (pacer->mode == PACER_ON_EVENTS))
        return;
    vsync_events_restart(&pacer->events);
    if (on_events) {
        set_grid_period(pacer, pacer_display_period(pacer));
        pacer->mode = PACER_ON_EVENTS;
    } else {
        pacer_leave_display(pacer);
    }
}

void pacer_distrust_events(struct pacer *pacer)
{
    pacer->distrusts_events = true;
    backoff_note_failure(&pacer->next_trust, pacer->costs.count);
    pacer_choose_clock(pacer);
}

void pacer_init(struct pacer *pacer, double hz)
{
    *pacer = (struct pacer){.claims.vsync = FLOOP_VSYNC_OFF};
    pacer_set_display(pacer, hz, FLOOP_VSYNC_EVENTS_NONE);
}

void pacer_set_display(struct pacer *pacer, double hz, floop_vsync_events events)
{
    pacer->claims.period = (double)SECOND / hz;
    pacer->claims.events = events;
    pacer->vsync = (struct vsync){0};
    pacer->distrusts_events = false;
    pacer->next_trust = (struct backoff){0};
    pacer->holds_event = false;
    pacer_leave_display(pacer);
    pacer_choose_clock(pacer);
    pacer_rest(pacer);
}

void pacer_expect(struct pacer *pacer, floop_vsync expected)
{
    if (pacer->mode == PACER_SEARCHING && pacer->claims.vsync != expected)
        pacer->mode = PACER_ON_TIMER;
    pacer->claims.vsync = expected;
    pacer_choose_clock(pacer);
}

void pacer_set_cap(struct pacer *pacer, double most_hz)
{
    pacer->most_hz = most_hz;
    if (!pacer_is_on_display(pacer))
        set_grid_period(pacer, timer_period(pacer));
    pacer_choose_clock(pacer);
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

bool pacer_knows_vsync(const struct pacer *pacer)
{
    return pacer->mode == PACER_ON_VSYNC ||
           (pacer->mode == PACER_ON_EVENTS && pacer->events.settled);
}

/* A frame that started late cost that much more, unless no plan could have saved it. */
void pacer_record_cost(struct pacer *pacer, nanos cost, nanos now)
{
    const nanos period = pacer_period(pacer);
    costs_add(&pacer->costs, cost + (cost + pacer->overdue < period ? pacer->overdue : 0), period,
              now);
}

void pacer_end_frame(struct pacer *pacer, const struct frame_times *times)
{
    const struct present present = {
        .ready = nanos_min(times->drawn + times->present_cpu, times->presented),
        .returned = times->presented,
    };
    pacer->running = false;
    pacer->shown = times->shown;
    if (pacer->mode == PACER_ON_EVENTS)
        pacer_end_on_events(pacer, times, &present);
    else
        pacer_end_on_presents(pacer, times, present);
    if (pacer->claims.events != FLOOP_VSYNC_EVENTS_NONE)
        pacer_review_events(pacer, times);
}
