#include "scheduler/pacer/plan.h"

/* A cap of 60 still uses every vsync of a display that runs a little fast. */
#define CAP_TOLERANCE 1.02

enum {
    RECHECK_FRAMES = 32,
    MOST_MEASURED_STRIDE = 3,
};

int64_t plan_stride_at(const struct pacer *pacer, double period)
{
    if (pacer->most_hz == 0 || pacer_is_uncapped(pacer))
        return 1;
    const double least = (double)SECOND / period / (pacer->most_hz * CAP_TOLERANCE);
    return (int64_t)(least - 1e-9) + 1;
}

int64_t plan_stride(const struct pacer *pacer)
{
    const int64_t stride =
        pacer_is_on_display(pacer) ? plan_stride_at(pacer, pacer->grid.period) : 1;
    /* A compositor's period shows only while it gets a frame for each event. Far below its rate,
     * the period matters less than the cap does. */
    const bool is_measuring =
        pacer->mode == PACER_ON_EVENTS && pacer->claims.events == FLOOP_VSYNC_EVENTS_READY &&
        !pacer->events.settled && pacer->shown && stride <= MOST_MEASURED_STRIDE;
    return is_measuring ? 1 : stride;
}

nanos plan_interval(const struct pacer *pacer)
{
    return grid_periods(&pacer->grid, (double)plan_stride(pacer));
}

/* The cost that the next frame is unlikely to exceed. */
static nanos expected_cost(const struct pacer *pacer)
{
    const struct costs *costs = &pacer->costs;
    if (pacer->preference == FLOOP_PREFER_LATENCY || !pacer_is_on_display(pacer))
        return costs->of_late;
    return nanos_max(costs->of_late, costs->of_long);
}

static nanos margin(const struct pacer *pacer)
{
    if (pacer->mode == PACER_ON_EVENTS)
        return vsync_events_margin(&pacer->events, pacer->claims.events);
    return pacer->mode == PACER_ON_VSYNC ? vsync_margin(&pacer->vsync) : 0;
}

nanos plan_lead(const struct pacer *pacer)
{
    const nanos slow = expected_cost(pacer);
    const nanos usual = pacer->costs.typical;
    if (pacer->mode != PACER_ON_EVENTS || pacer->blocked)
        return slow + margin(pacer);
    /* An early start costs tasks nothing here, so drawing that is really uneven gets room to be
     * worse. Otherwise a wide margin is cut, as a slow frame seldom meets other bad luck too. */
    const nanos least = nanos_max(VSYNC_MARGIN, margin(pacer) - VSYNC_MARGIN);
    const bool is_smooth = pacer->preference == FLOOP_PREFER_SMOOTHNESS;
    const nanos room = is_smooth ? slow - usual - pacer_period(pacer) / 8 : 0;
    const nanos feared = is_smooth && pacer->number < pacer->wary_until ? pacer->wary_cost : 0;
    return nanos_max(nanos_max(usual, feared + feared / 4) + margin(pacer),
                     slow + nanos_max(least, room));
}

/* The time in the slot that is `lead` before its end. */
static nanos before_vsync(const struct pacer *pacer, int64_t slot, nanos lead)
{
    return nanos_max(grid_time(&pacer->grid, slot), grid_time(&pacer->grid, slot + 1) - lead);
}

int64_t plan_first_slot(const struct pacer *pacer, nanos requested)
{
    const int64_t free = nanos_max(pacer->next_slot, pacer->slot + plan_stride(pacer));
    if (requested <= pacer->ended)
        return free;
    const int64_t slot = nanos_max(free, grid_slot_at(&pacer->grid, requested));
    return slot + (pacer_is_on_display(pacer) &&
                   requested > before_vsync(pacer, slot, pacer->costs.of_late));
}

/* An eager frame starts early, to test the display. This is when the next frame starts if it is to
 * be one, or else NEVER. */
static nanos eager_start(const struct pacer *pacer)
{
    if (pacer->mode == PACER_ON_VSYNC) {
        const bool rechecks = pacer->may_be_faster && pacer->costs.count % RECHECK_FRAMES == 0 &&
                              plan_stride(pacer) == 1;
        return rechecks ? pacer->ended : NEVER;
    }
    if (pacer->mode != PACER_SEARCHING)
        return NEVER;
    const nanos start = pacer->ended + vsync_search_delay(&pacer->search, pacer->claims.period);
    /* Unless a vsync is promised, the test may move a frame by one slot but adds none. */
    const bool allowed =
        (pacer->claims.vsync == FLOOP_VSYNC_ON && pacer->shown) ||
        (pacer->blocked &&
         (pacer->most_hz > 0 || start >= grid_time(&pacer->grid, pacer->next_slot - 1)));
    return allowed ? start : NEVER;
}

static void plan_by_presents(const struct pacer *pacer, int64_t slot, struct frame_plan *plan)
{
    const nanos eager = eager_start(pacer);
    plan->start = grid_time(&pacer->grid, slot);
    plan->latest = before_vsync(pacer, slot, expected_cost(pacer));
    if (eager != NEVER && plan->requested <= eager + pacer_period(pacer) / 4) {
        plan->start = eager;
        plan->latest = nanos_max(eager, plan->requested) + VSYNC_MARGIN;
        plan->eager = true;
    } else if (pacer->mode == PACER_ON_VSYNC) {
        plan->start = before_vsync(pacer, slot, plan_lead(pacer));
        /* Tasks may use most of the margin. The rest is for a frame that is slower than usual. */
        plan->latest = nanos_min(plan->latest, plan->start + VSYNC_MARGIN * 3 / 4);
    }
    if (pacer->mode == PACER_ON_VSYNC)
        plan->last_start = grid_time(&pacer->grid, slot + 1) - expected_cost(pacer);
    else if (pacer->claims.vsync == FLOOP_VSYNC_ON)
        plan->last_start = pacer->returned + pacer_period(pacer) - expected_cost(pacer);
    /* An earlier start would only make the present wait longer. */
    plan->earliest = plan->start;
    plan->safe = plan->latest;
}

static void plan_by_events(const struct pacer *pacer, int64_t slot, struct frame_plan *plan)
{
    const nanos lead = plan_lead(pacer);
    const nanos for_tasks = VSYNC_MARGIN / 2;
    plan->earliest = grid_time(&pacer->grid, slot);
    plan->start = vsync_events_are_learning(&pacer->events, pacer->claims.events)
                      ? plan->earliest
                      : before_vsync(pacer, slot, lead);
    plan->safe = before_vsync(pacer, slot, lead - for_tasks);
    plan->last_start = grid_time(&pacer->grid, slot + 1) - pacer->costs.of_late;
    /* Time for which tasks are held is lost, so only one that would sink a usual frame is. */
    const bool is_clock = pacer->claims.events == FLOOP_VSYNC_EVENTS_CLOCK;
    const nanos least_margin = is_clock ? VSYNC_MARGIN / 4 : margin(pacer) - for_tasks;
    plan->latest = before_vsync(pacer, slot, pacer->costs.typical + least_margin);
}

/* A frame that needs the whole period cannot wait for the compositor to take the one before. */
static bool must_wait_for_display(const struct pacer *pacer)
{
    if (pacer->mode != PACER_ON_EVENTS || pacer->claims.events != FLOOP_VSYNC_EVENTS_READY ||
        !pacer->events.owed)
        return false;
    const nanos period = pacer_period(pacer);
    const bool is_two_ahead = pacer->events.last.count + 1 < pacer->events.frame.number;
    return is_two_ahead || !pacer->events.settled ||
           pacer->costs.of_late + nanos_min(margin(pacer), period / 3) <= period;
}

struct frame_plan plan_frame(const struct pacer *pacer, nanos requested)
{
    struct frame_plan plan = {
        .requested = requested,
        .earliest = requested,
        .start = requested,
        .safe = requested,
        .latest = requested,
        .last_start = NEVER,
        .ready_by = must_wait_for_display(pacer)
                        ? vsync_events_patience(&pacer->events, pacer->grid.period)
                        : NEVER,
    };
    const double usual = pacer->grid.period * (double)plan_stride(pacer);
    const double period = pacer_display_period(pacer);
    plan.rested = pacer->resting ||
                  requested - pacer->ended >= (nanos)(2 * (usual > period ? usual : period));
    if (plan.rested)
        return plan;
    if (pacer->mode == PACER_ON_EVENTS)
        plan_by_events(pacer, plan_first_slot(pacer, requested), &plan);
    else
        plan_by_presents(pacer, plan_first_slot(pacer, requested), &plan);
    return plan;
}
