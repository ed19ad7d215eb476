/* Checks that no task overtakes a frame or a timer that is due.
 *
 * The loop decides on an old reading of the clock, and on the wheel's word for the first deadline.
 * This judges each decision by the true time, and by a walk over every record. */
#include "scheduler/state.h"
#include "tests/platform/fake_system.h"

/* A timer that was seen to be due, and where the turn stood then. */
static struct sighting {
    floop_id timer;
    nanos deadline;
    enum phase phase;
    uint64_t first_step, age_limit;
} sighting;

static nanos true_time(const floop *loop)
{
    return fake_system.time - loop->clock.origin;
}

static bool waits_in_wheel(const struct record *record)
{
    return record && record->place >= PLACE_DUE;
}

/* Timers run by deadline, so of those that are due, the latest is the first to be left behind. */
static struct callback latest_due_timer(const floop *loop)
{
    struct callback latest = {0};
    for (struct callback at = slab_next_live(&loop->slab, 0); at.record;
         at = slab_next_live(&loop->slab, at.slot)) {
        if (waits_in_wheel(at.record) && at.record->deadline <= true_time(loop) &&
            (!latest.record || at.record->deadline > latest.record->deadline))
            latest = at;
    }
    return latest;
}

static void look_for_due_timer(const floop *loop)
{
    const struct callback timer = latest_due_timer(loop);
    sighting = (struct sighting){0};
    if (timer.record)
        sighting = (struct sighting){callback_id(loop, timer), timer.record->deadline,
                                     loop->turn.phase, loop->turn.first_step, loop->turn.age_limit};
}

/* A frame can run in the poll phase before its slice begins, so there only the phase tells. */
static bool a_turn_has_begun_since_sighting(const struct turn *turn)
{
    if (turn->phase == sighting.phase)
        return turn->phase != PHASE_POLL &&
               (turn->first_step != sighting.first_step || turn->age_limit != sighting.age_limit);
    return sighting.phase == PHASE_NONE || turn->phase < sighting.phase;
}

static bool turn_has_left_timer_behind(const floop *loop)
{
    const struct record *timer = callback_find(loop, sighting.timer).record;
    return waits_in_wheel(timer) && timer->deadline == sighting.deadline &&
           loop->turn.phase > PHASE_TIMERS && a_turn_has_begun_since_sighting(&loop->turn);
}

/* One task may run between frames. So may others in the first millisecond, and in the share of the
 * time that tasks have after a slow frame. */
static bool frame_must_go_first(const floop *loop)
{
    const struct next_frame *next = &loop->next_frame;
    const bool is_first_task = loop->steps.count == next->steps_before + 1;
    if (true_time(loop) < next->start_at)
        return false;
    if (next->plan.rested)
        return !is_first_task || !loop->turn.was_cut_by_frame;
    return !is_first_task && true_time(loop) >= next->tasks_until &&
           true_time(loop) > next->followed_at + MILLISECOND;
}

static const char *judge_task(const floop *loop)
{
    const bool timer_is_due = latest_due_timer(loop).record;
    if (frame_must_go_first(loop))
        return "a task has overtaken a frame that is due";
    if (timer_is_due && loop->turn.phase == PHASE_IDLE)
        return "an idle callback has overtaken a timer that is due";
    if (timer_is_due && loop->turn.phase == PHASE_TASKS &&
        loop->steps.count > loop->turn.first_step + 1)
        return "a posted task has overtaken a timer that is due, and is not its phase's first";
    if (turn_has_left_timer_behind(loop))
        return "a turn has passed over a timer that was due when it began";
    return NULL;
}

const char *fake_overtaking(floop *loop)
{
    const struct stack_entry *top = loop->stack.top;
    const bool is_task =
        top && !top->below && top->slot && top->kind != KIND_LISTENER && !frame_is_running(loop);
    const char *verdict = is_task ? judge_task(loop) : NULL;
    look_for_due_timer(loop);
    return verdict;
}

void fake_work(floop *loop, double ms)
{
    fake_system.time += nanos_from_ms(ms);
    fake_system.cpu_time += nanos_from_ms(ms);
    look_for_due_timer(loop);
}

double fake_now(const floop *loop)
{
    return nanos_to_ms(true_time(loop));
}
