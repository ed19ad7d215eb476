#include "scheduler/queues/idle.h"

#include "scheduler/core/steps.h"
#include "scheduler/core/timing.h"
#include "scheduler/frames/host_clock.h"
#include "scheduler/frames/next_frame.h"

#define LONGEST_PERIOD (50 * MILLISECOND)

/* A request with a timeout has a timer. Each of the two keeps the other's id in `timeout`. */
static void cancel_timeout(floop *loop, void *self)
{
    const struct extras *request = self;
    floop_cancel(loop, request->timeout);
}

static bool add_timeout(floop *loop, struct callback request, nanos timeout, const char *call)
{
    const struct callback timer =
        callback_create_extended(loop, KIND_IDLE_TIMEOUT, NULL, NULL, NULL, call);
    if (!timer.record)
        return false;
    struct extras *extras = request.record->extras;
    timer.record->extras->timeout = callback_id(loop, request);
    extras->timeout = callback_id(loop, timer);
    callback_set_owner(request, cancel_timeout, extras);
    callback_set_weak(loop, timer, true);
    deadlines_add(loop, timer, timeout);
    return true;
}

struct callback idle_request(floop *loop, const char *name, floop_idle_fn *fn, double timeout_ms,
                             void *data, const char *call)
{
    const struct callback request =
        callback_create_extended(loop, KIND_IDLE, name, NULL, data, call);
    if (!request.record)
        return request;
    request.record->fn.idle = fn;
    if (timeout_ms > 0 && !add_timeout(loop, request, nanos_from_ms(timeout_ms), call)) {
        callback_end(loop, request);
        return (struct callback){0};
    }
    queue_push(&loop->queues, PLACE_IDLE, request);
    /* A request that an idle callback makes waits for the next idle period. Others need not. */
    if (loop_phase(loop) != PHASE_IDLE)
        loop->idle.deadline = 0;
    return request;
}

floop_id floop_request_idle_callback_named(floop *loop, const char *name, floop_idle_fn *fn,
                                           double timeout_ms, void *data)
{
    static const char call[] = "floop_request_idle_callback";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback request = idle_request(loop, name, fn, timeout_ms, data, call);
    return request.record ? callback_id(loop, request) : 0;
}

floop_id(floop_request_idle_callback)(floop *loop, floop_idle_fn *fn, double timeout_ms, void *data)
{
    return floop_request_idle_callback_named(loop, NULL, fn, timeout_ms, data);
}

static bool period_was_interrupted(const floop *loop)
{
    return loop->idle.steps != loop->steps.count || loop->idle.frames != loop->rendering.count;
}

nanos idle_start_time(const floop *loop)
{
    if (queue_is_empty(&loop->queues, PLACE_IDLE))
        return NEVER;
    if (period_was_interrupted(loop) ||
        queue_has_older(&loop->queues, PLACE_IDLE, loop->idle.age_limit))
        return 0;
    return loop->idle.deadline;
}

const floop_idle *floop_current_idle(const floop *loop)
{
    return guard_thread(loop, __func__) ? NULL : &loop->idle.told;
}

static void run_request(floop *loop, struct callback request, nanos deadline, bool did_timeout)
{
    loop->idle.told_deadline = deadline;
    loop->idle.told = (floop_idle){.deadline = nanos_to_ms(deadline), .did_timeout = did_timeout};
    callback_begin(loop, request, &plain_contexts[FLOOP_PRIORITY_BACKGROUND]);
    request.record->fn.idle(loop, &loop->idle.told, request.record->data);
    callback_finish(loop, request, KIND_IDLE);
}

static nanos next_frame_time(const floop *loop, nanos now)
{
    const bool awaits_host = loop->host_clock.asked && !queue_is_empty(&loop->queues, PLACE_FRAME);
    return awaits_host ? host_clock_next_tick(loop, now) : next_frame_expected(loop);
}

void idle_note_frame(floop *loop, nanos now)
{
    if (now < loop->idle.told_deadline)
        idle_note_work(loop, next_frame_time(loop, now));
}

void idle_run_next(floop *loop)
{
    struct idle *period = &loop->idle;
    const nanos now = loop_time(loop);
    if (period_was_interrupted(loop) || now >= period->deadline) {
        period->age_limit = loop->queues.next_age;
        period->end = now + LONGEST_PERIOD;
    }
    const struct callback request = queue_pop(&loop->queues, &loop->slab, PLACE_IDLE);
    cancel_timeout(loop, request.record->extras);
    const nanos next_work =
        nanos_min(wheel_soonest(&loop->wheel, &loop->slab), next_frame_time(loop, now));
    period->deadline = nanos_min(period->end, next_work);
    /* Only a timer that is due before `timer_at` is passed to idle_note_work. So that must not be
     * the deadline of a cancelled timer, such as this request's own timeout. */
    if (loop->timing.timer_at < period->deadline)
        timing_restart(loop);
    steps_take(loop);
    period->steps = loop->steps.count;
    period->frames = loop->rendering.count;
    run_request(loop, request, period->deadline, false);
}

void idle_run_overdue(floop *loop, struct callback timer)
{
    const struct callback request = callback_at(loop, timer.record->extras->timeout);
    callback_end(loop, timer);
    queue_remove(&loop->queues, &loop->slab, request);
    run_request(loop, request, loop_time(loop), true);
}
