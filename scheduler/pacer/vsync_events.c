#include "scheduler/pacer/vsync_events.h"

#define LEAST_PATIENCE (100 * MILLISECOND)
#define SHORTEST_PERIOD (800 * MICROSECOND)

/* A compositor takes the frames in some time before it says that it is ready for the next. */
#define READY_MARGIN (2 * MILLISECOND)

/* An event that follows its present this soon has not waited for a vsync. */
#define INSTANT (300 * MICROSECOND)

enum {
    PATIENCE_PERIODS = 3,
    JITTER_MEMORY = 16,
    JITTERS_IN_MARGIN = 2,
    LONGEST_TRUSTED_GAP = 8, /* After more vsyncs than this, the grid's phase may have drifted. */
    MOST_LEARNING_EVENTS = 3 * METER_BATCH,
    MOST_STRAY_WAITS = 8,
    MISS_MEMORY_FRAMES = 256,
    MARGIN_DECAY_FRAMES = 1024,
};

void vsync_events_restart(struct vsync_events *events)
{
    *events = (struct vsync_events){0};
}

void vsync_events_forgive(struct vsync_events *events)
{
    events->owed = false;
}

void vsync_events_note_frame(struct vsync_events *events, struct shown_frame frame)
{
    events->frame = frame;
    if (!events->owed)
        events->owed_since = frame.done;
    events->owed = true;
}

nanos vsync_events_patience(const struct vsync_events *events, double period)
{
    if (!events->owed)
        return NEVER;
    return events->owed_since + nanos_max(LEAST_PATIENCE, (nanos)(PATIENCE_PERIODS * period));
}

bool vsync_events_receive(struct vsync_events *events, const struct display_claims *claims,
                          struct vsync_event event, nanos now)
{
    const bool is_clock = claims->events == FLOOP_VSYNC_EVENTS_CLOCK;
    const bool stands_still = events->heard > 0 && event.count == events->last.count;
    if (is_clock && (stands_still || event.time > now + (nanos)claims->period ||
                     (events->owed && event.time < events->owed_since - LEAST_PATIENCE)))
        return false;
    const bool is_timely = event.time <= vsync_events_patience(events, claims->period);
    events->timely = is_timely ? events->timely + 1 : 0;
    events->owed = events->owed && !is_clock && event.count < events->frame.number;
    events->owed_since = now;
    return true;
}

static bool could_be_a_display(double period, const struct display_claims *claims)
{
    return period >= (double)SHORTEST_PERIOD &&
           (period <= (double)VSYNC_LONGEST_WAIT || period <= 2 * claims->period);
}

static void set_period(struct vsync_events *events, struct grid *grid, double period)
{
    grid_pin(grid, events->last_slot, grid_time(grid, events->last_slot));
    grid->period = period;
}

static int64_t nearest_slot(const struct grid *grid, nanos time)
{
    return grid_slot_at(grid, time + grid_periods(grid, 0.5));
}

/* A clock */

static bool measure_clock(struct vsync_events *events, const struct display_claims *claims,
                          struct grid *grid, nanos interval)
{
    if (period_meter_add_tick(&events->meter, interval)) {
        const double period = events->meter.period;
        /* With several screens, the clock may be that of a slower one than the window's. */
        const bool is_of_another_screen =
            claims->vsync == FLOOP_VSYNC_ON && period > 1.6 * claims->period;
        if (!could_be_a_display(period, claims) || is_of_another_screen)
            return false;
        set_period(events, grid, period);
        events->settled = true;
    } else if (!events->settled && could_be_a_display((double)interval, claims) &&
               nanos_abs(interval - grid_periods(grid, 1)) > grid_periods(grid, 0.15)) {
        set_period(events, grid, (double)interval);
    }
    return true;
}

static bool follow_clock(struct vsync_events *events, const struct display_claims *claims,
                         struct grid *grid, struct vsync_event event)
{
    const bool counts_on = events->heard > 0 && event.count > events->last.count;
    const uint64_t vsyncs = event.count - events->last.count;
    const double period_before = grid->period;
    if (counts_on &&
        !measure_clock(events, claims, grid,
                       (nanos)((double)(event.time - events->last.time) / (double)vsyncs)))
        return false;

    events->last_slot = nearest_slot(grid, event.time);
    const nanos predicted = grid_time(grid, events->last_slot);
    const nanos error = nanos_within(event.time - predicted, grid_periods(grid, 0.25));
    const bool in_step = events->settled && counts_on && vsyncs <= LONGEST_TRUSTED_GAP &&
                         !periods_differ(grid->period, period_before);
    grid_pin(grid, events->last_slot, in_step ? predicted + error / 4 : event.time);
    if (in_step)
        events->jitter +=
            (nanos_min(nanos_abs(error), VSYNC_MARGIN) - events->jitter) / JITTER_MEMORY;
    return true;
}

bool vsync_events_explain_wait(struct vsync_events *events, const struct grid *grid,
                               const struct present *present)
{
    const nanos vsync = grid_time(grid, nearest_slot(grid, present->returned));
    const bool ends_at_vsync = present_wait(present) > VSYNC_LEAST_WAIT &&
                               nanos_abs(present->returned - vsync) <= VSYNC_MARGIN * 3 / 4;
    if (events->settled && !ends_at_vsync && present_wait(present) > grid_periods(grid, 0.25))
        events->stray_waits += 2;
    events->stray_waits -= events->stray_waits > 0;
    return ends_at_vsync;
}

bool vsync_events_miss_presents(const struct vsync_events *events)
{
    return events->stray_waits >= MOST_STRAY_WAITS;
}

/* A compositor that says when it is ready */

/* A late start can itself stretch the intervals. So the period is learned from frames that start at
 * their events, and is learned again whenever other frames disagree with it. */
static bool measure_readiness(struct vsync_events *events, const struct display_claims *claims,
                              struct grid *grid, nanos interval)
{
    if (!period_meter_add(&events->meter, interval))
        return true;
    if (events->learned_period > 0 &&
        periods_differ(events->meter.batch_mean, events->learned_period)) {
        events->learned_period = 0;
        return true;
    }
    const double period = events->meter.period;
    if (!could_be_a_display(period, claims))
        return false;
    if (periods_differ(period, grid->period))
        events->extra_margin = 0;
    set_period(events, grid, period);
    events->settled = true;
    /* Far slower than claimed, the rate may be the GPU's, which a late start would only hold down.
     */
    if (events->learned_period == 0 && period < 1.6 * claims->period)
        events->learned_period = period;
    return true;
}

/* A frame was done in time and still missed. Once is bad luck. Twice means work that we cannot
 * time, on the GPU or in the compositor, so the margin doubles. */
static void explain_miss(struct vsync_events *events, const struct grid *grid)
{
    if (events->last_miss && events->frame.number - events->last_miss < MISS_MEMORY_FRAMES)
        events->extra_margin =
            nanos_min(2 * events->extra_margin + READY_MARGIN, grid_periods(grid, 1));
    events->last_miss = events->frame.number;
}

/* An idle compositor may start its cycle anew at each frame. Following that would stretch every
 * capped interval, so the grid moves only enough to keep up with a clock's drift. */
static void slew_to(struct vsync_events *events, struct grid *grid, nanos time)
{
    events->last_slot = nearest_slot(grid, time);
    const nanos predicted = grid_time(grid, events->last_slot);
    const nanos most = grid_periods(grid, events->heard > 0 ? 0.005 : 1);
    grid_pin(grid, events->last_slot, predicted + nanos_within(time - predicted, most));
}

static bool follow_readiness(struct vsync_events *events, const struct display_claims *claims,
                             struct grid *grid, struct vsync_event event)
{
    const struct shown_frame *frame = &events->frame;
    events->settled = events->settled || frame->capped || events->heard >= MOST_LEARNING_EVENTS;
    if (frame->capped || event.count != frame->number) {
        /* Capped frames cannot measure the period, so one from a slow spell would stay for good. */
        if (frame->capped && grid->period > 1.25 * claims->period)
            set_period(events, grid, claims->period);
        slew_to(events, grid, event.time);
        return true;
    }
    const nanos predicted = grid_time(grid, frame->slot + 1);
    const bool missed = event.time > predicted + grid_periods(grid, 0.5);
    const double shortest = grid->period < claims->period ? grid->period : claims->period;
    const bool is_fair_test =
        events->heard > 0 && events->last_slot == frame->slot &&
        frame->done < predicted - VSYNC_MARGIN / 2 &&
        (events->learned_period > 0 || (double)(frame->done - events->last.time) < 0.9 * shortest);
    events->extra_margin -= events->extra_margin / MARGIN_DECAY_FRAMES;
    if (is_fair_test) {
        events->instant = event.time - frame->done < INSTANT ? events->instant + 1 : 0;
        if (missed && events->learned_period > 0)
            explain_miss(events, grid);
        if (events->instant >= METER_BATCH ||
            !measure_readiness(events, claims, grid, event.time - events->last.time))
            return false;
    }
    events->last_slot =
        nanos_max(frame->slot + 1, grid_slot_at(grid, event.time + grid_periods(grid, 0.5)));
    /* An event can be heard after its time but never before, so a later one counts by half. */
    const bool in_step = is_fair_test && !missed && events->learned_period > 0;
    grid_pin(grid, events->last_slot,
             in_step ? nanos_min(event.time, predicted + (event.time - predicted) / 2)
                     : event.time);
    return true;
}

bool vsync_events_follow(struct vsync_events *events, const struct display_claims *claims,
                         struct grid *grid, struct vsync_event event)
{
    const bool believable = claims->events == FLOOP_VSYNC_EVENTS_CLOCK
                                ? follow_clock(events, claims, grid, event)
                                : follow_readiness(events, claims, grid, event);
    events->last = event;
    events->heard += events->heard < MOST_LEARNING_EVENTS;
    return believable;
}

bool vsync_events_are_learning(const struct vsync_events *events, floop_vsync_events kind)
{
    return kind == FLOOP_VSYNC_EVENTS_CLOCK ? !events->settled : events->learned_period == 0;
}

nanos vsync_events_margin(const struct vsync_events *events, floop_vsync_events kind)
{
    return kind == FLOOP_VSYNC_EVENTS_CLOCK
               ? nanos_max(VSYNC_MARGIN, JITTERS_IN_MARGIN * events->jitter)
               : READY_MARGIN + events->extra_margin;
}
