#include "scheduler/pacer.h"

static const double DEFAULT_HZ = 60;

static nanos slot_time(const struct pacer *pacer, int64_t slot)
{
    return pacer->origin + (nanos)((double)slot * pacer->period + 0.5);
}

/* The latest slot that is not after `time`. */
static int64_t slot_at(const struct pacer *pacer, nanos time)
{
    int64_t slot = (int64_t)((double)(time - pacer->origin) / pacer->period) + 1;
    while (slot_time(pacer, slot) > time)
        slot--;
    return slot;
}

void pacer_init(struct pacer *pacer, double hz)
{
    *pacer = (struct pacer){0};
    pacer_set_display(pacer, hz, false);
}

void pacer_set_display(struct pacer *pacer, double hz, bool attached)
{
    (void)attached;
    pacer->period = (double)SECOND / (hz > 0 ? hz : DEFAULT_HZ);
    pacer_rest(pacer);
}

void pacer_rest(struct pacer *pacer)
{
    pacer->resting = true;
}

nanos pacer_period(const struct pacer *pacer)
{
    return (nanos)(pacer->period + 0.5);
}

struct frame_plan pacer_plan(const struct pacer *pacer, nanos requested)
{
    struct frame_plan plan = {.requested = requested};
    plan.rested = pacer->resting || requested - pacer->ended >= (nanos)(2 * pacer->period);
    plan.start = plan.rested ? requested : slot_time(pacer, pacer->served + 1);
    plan.latest = plan.start + pacer_period(pacer);
    return plan;
}

void pacer_begin_frame(struct pacer *pacer, const struct frame_plan *plan, nanos now,
                       floop_frame *frame)
{
    int64_t slot = 0;
    int64_t periods = 1;
    int64_t missed = 0;
    if (plan->rested) {
        pacer->origin = now;
    } else {
        const int64_t wanted = nanos_max(pacer->served + 1, slot_at(pacer, plan->requested));
        slot = nanos_max(wanted, slot_at(pacer, now));
        periods = slot - pacer->served;
        missed = slot - wanted;
    }
    pacer->served = slot;
    pacer->resting = false;
    *frame = (floop_frame){
        .time = nanos_to_ms(slot_time(pacer, slot)),
        .delta = (double)periods * pacer->period / (double)MILLISECOND,
        .deadline = nanos_to_ms(slot_time(pacer, slot + 1)),
        .period = pacer->period / (double)MILLISECOND,
        .number = frame->number + 1,
        .missed = (unsigned)nanos_min(missed, UINT32_MAX),
        .paced_by = FLOOP_PACED_BY_TIMER,
    };
}

void pacer_end_frame(struct pacer *pacer, const struct frame_times *times)
{
    pacer->ended = times->presented;
}
