#include "scheduler/turn.h"

#include "scheduler/core/run.h"
#include "scheduler/core/steps.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/frames/rendering.h"
#include "scheduler/poll_phase.h"
#include "scheduler/queues/chores.h"
#include "scheduler/queues/deadlines.h"
#include "scheduler/queues/idle.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/queues/io.h"
#include "scheduler/queues/microtasks.h"
#include "scheduler/timers_phase.h"
#include "scheduler/work_left.h"

static nanos first_timer_deadline(const floop *loop)
{
    const bool any_parked = !queue_is_empty(&loop->queues, PLACE_NEXT_TURN);
    return nanos_min(loop->timing.timer_at, any_parked ? loop->deadlines.phase_time : NEVER);
}

bool run_must_end(const floop *loop)
{
    const struct run *run = &loop->run;
    const nanos now = loop->timing.now;
    if (run->stopped || run->finishing)
        return true;
    if (run->mode == RUN_DISPATCH)
        return now >= run->end && loop->steps.count + loop->rendering.count > run->work_before;
    /* Whatever fell due before the run's end still runs. */
    const bool owes_task = run->owed_tasks > 0 && (loop->queues.occupied & TASK_PLACES);
    return now > run->end && !run->owes_turn && !owes_task &&
           first_timer_deadline(loop) > run->end && loop->next_frame.start_at > run->end;
}

/* True if a timer fell due before the last frame ended, or I/O may have. */
static bool overdue_work_is_left(const floop *loop)
{
    const nanos ended = loop->rendering.ended;
    return first_timer_deadline(loop) < ended ||
           (loop->queues.occupied & (PLACE_BIT(PLACE_PENDING) | PLACE_BIT(PLACE_POLL))) ||
           loop->poll_phase.asked_at < ended - SLICE_TIME / 2;
}

static bool frame_is_due(const floop *loop)
{
    const struct next_frame *next = &loop->next_frame;
    if (loop->timing.now < next->start_at)
        return false;
    /* Frames must not starve timers and I/O, not even when each run has time for only one frame. */
    const bool task_has_run = loop->steps.count != next->steps_before;
    if (next->plan.rested && (task_has_run || !loop->turn.was_cut_by_frame))
        return true;
    if (overdue_work_is_left(loop) && next_frame_lets_overdue_go(loop))
        return false;
    const bool share_is_over = loop->timing.now >= next->tasks_until;
    if (task_is_runnable(loop))
        return task_has_run && share_is_over;
    /* I/O keeps that share too, until a poll finds none. */
    return task_has_run ? share_is_over || loop->steps.count == loop->poll_phase.asked_at_step
                        : !loop->poll_phase.must_ask;
}

static NEVER_INLINE bool run_frame_if_due(floop *loop)
{
    host_clock_ask(loop);
    if (run_must_end(loop))
        return false;
    if (!frame_is_due(loop) && !frame_is_running(loop))
        return true;
    rendering_run(loop);
    if (!run_must_end(loop) && poll_phase_give_way(loop))
        checkpoint(loop);
    loop->turn.was_cut_by_frame = run_must_end(loop);
    return !loop->turn.was_cut_by_frame;
}

/* Microtask > AnimationFrame > Task. The rule lives here and nowhere else. */
static ALWAYS_INLINE bool serve_priorities(floop *loop)
{
    const bool time_has_passed = checkpoint(loop);
    return !time_has_passed || run_frame_if_due(loop);
}

bool turn_serve_priorities(floop *loop)
{
    loop_interrupt(loop);
    return serve_priorities(loop);
}

static bool phase_has_run_a_task(const floop *loop)
{
    return loop->steps.count != loop->turn.first_step;
}

static bool slice_is_spent(const floop *loop)
{
    return UNLIKELY(loop->steps.count - loop->turn.first_step >= SLICE_STEPS) ||
           (UNLIKELY(loop->timing.now >= loop->turn.slice_end) && phase_has_run_a_task(loop));
}

static bool was_queued_before_phase(const floop *loop, enum place place)
{
    return queue_has_older(&loop->queues, place, loop->turn.age_limit);
}

/* Each of these runs one task of its phase, or returns false when the phase is over. */
typedef bool step_fn(floop *loop);

static ALWAYS_INLINE bool run_due_timer(floop *loop)
{
    return loop->deadlines.phase_time >= 0 && timers_phase_step(loop);
}

static ALWAYS_INLINE bool run_posted_task(floop *loop)
{
    if (UNLIKELY(!posted_task_is_runnable(loop)) || slice_is_spent(loop))
        return false;
    if (UNLIKELY(timer_is_due(loop)) && phase_has_run_a_task(loop))
        return false;
    steps_take(loop);
    run_note_posted_task(loop);
    tasks_run_next(loop);
    return true;
}

static ALWAYS_INLINE bool run_pending_io(floop *loop)
{
    if (!was_queued_before_phase(loop, PLACE_PENDING) || slice_is_spent(loop))
        return false;
    steps_take(loop);
    io_run_next(loop, PLACE_PENDING);
    return true;
}

static ALWAYS_INLINE bool run_polled_io(floop *loop)
{
    if (slice_is_spent(loop)) {
        poll_phase_defer_rest(loop);
        return false;
    }
    if (loop->inputs.waiting && inputs_deliver(loop)) {
        steps_take(loop);
        return true;
    }
    if (queue_is_empty(&loop->queues, PLACE_POLL))
        return false;
    steps_take(loop);
    io_run_next(loop, PLACE_POLL);
    return true;
}

static ALWAYS_INLINE bool run_immediate(floop *loop)
{
    if (!was_queued_before_phase(loop, PLACE_CHECK))
        return false;
    steps_take(loop);
    callback_run_once(loop, queue_pop(&loop->queues, &loop->slab, PLACE_CHECK), KIND_IMMEDIATE,
                      NULL);
    return true;
}

static ALWAYS_INLINE bool run_close_callback(floop *loop)
{
    if (!was_queued_before_phase(loop, PLACE_CLOSE))
        return false;
    steps_take(loop);
    io_run_next(loop, PLACE_CLOSE);
    return true;
}

static ALWAYS_INLINE bool run_chore(floop *loop)
{
    if (!chore_is_waiting(loop) || phase_has_run_a_task(loop))
        return false;
    steps_take(loop);
    steps_note_silent(loop);
    chores_run_next(loop);
    return true;
}

static ALWAYS_INLINE bool run_idle_callback(floop *loop)
{
    const nanos now = loop->timing.now;
    if (queue_is_empty(&loop->queues, PLACE_IDLE) || task_is_runnable(loop) ||
        now >= loop->next_frame.start_at || now < next_idle_time(loop) || slice_is_spent(loop))
        return false;
    idle_run_next(loop);
    return true;
}

/* Each of these starts its phase, and returns false if the run must end. */
typedef bool begin_fn(floop *loop);

static bool begin_timers(floop *loop)
{
    deadlines_open_phase(loop);
    return true;
}

static bool begin_slice(floop *loop)
{
    loop->turn.age_limit = loop->queues.next_age;
    loop->turn.first_step = loop->steps.count;
    loop->turn.slice_end = loop->timing.now + SLICE_TIME;
    return true;
}

/* A batch is all that is queued now, however long that takes to run. */
static bool begin_batch(floop *loop)
{
    loop->turn.age_limit = loop->queues.next_age;
    return true;
}

static bool begin_poll(floop *loop)
{
    const bool is_busy = task_is_runnable(loop);
    if (is_busy && poll_phase_may_skip(loop))
        return begin_slice(loop);
    if (!is_busy && loop->slab.may_shrink)
        slab_shrink(&loop->slab);
    poll_phase_ask(loop);
    const bool goes_on =
        loop->microtasks.waiting ? turn_serve_priorities(loop) : run_frame_if_due(loop);
    begin_slice(loop);
    return goes_on;
}

/* A run that ended inside a phase skips the earlier ones, and does not begin that one again. */
static ALWAYS_INLINE bool run_phase(floop *loop, enum phase phase, begin_fn *begin, step_fn *step)
{
    if (loop->turn.phase > phase)
        return true;
    if (loop->turn.phase < phase) {
        loop->turn.phase = phase;
        if (!begin(loop))
            return false;
    }
    while (step(loop)) {
        if (!serve_priorities(loop))
            return false;
    }
    return true;
}

void turn_abandon(floop *loop)
{
    loop->turn.phase = PHASE_NONE;
}

bool turn_run(floop *loop)
{
    const bool completed = run_phase(loop, PHASE_TIMERS, begin_timers, run_due_timer) &&
                           run_phase(loop, PHASE_TASKS, begin_slice, run_posted_task) &&
                           run_phase(loop, PHASE_PENDING, begin_slice, run_pending_io) &&
                           run_phase(loop, PHASE_POLL, begin_poll, run_polled_io) &&
                           run_phase(loop, PHASE_CHECK, begin_batch, run_immediate) &&
                           run_phase(loop, PHASE_CLOSE, begin_batch, run_close_callback) &&
                           run_phase(loop, PHASE_CHORE, begin_slice, run_chore) &&
                           run_phase(loop, PHASE_IDLE, begin_slice, run_idle_callback);
    if (completed)
        loop->turn.phase = PHASE_NONE;
    return completed;
}
