#include "webapi/timers/waits.h"

#include "scheduler/seams/ids.h"
#include "webapi/events/operation.h"
#include "webapi/timers/timeline.h"

/* A wait is the data of its callback, and lasts as long as that callback's id. */
struct promised_wait {
    struct operation operation;
    struct finalizer finalizer;
    floop_id id;
    floop_result outcome;
};

void waits_init(floop *loop)
{
    arena_init(&web_of(loop)->waits, sizeof(struct promised_wait));
}

static void abort_wait(floop *loop, struct operation *operation)
{
    floop_cancel(loop, CONTAINER_OF(operation, struct promised_wait, operation)->id);
}

/* The promise settles here, whichever way the id ends. */
static void end_wait(floop *loop, struct finalizer *finalizer)
{
    struct promised_wait *wait = CONTAINER_OF(finalizer, struct promised_wait, finalizer);
    operation_settle(&wait->operation, wait->outcome);
    arena_give(&web_of(loop)->waits, wait);
}

/* Stores the promise for the program in `promise`. Returns a wait if that promise is pending, or
 * NULL if it is rejected or could not be made. */
static struct promised_wait *begin_wait(floop *loop, floop_signal *signal, floop_promise **promise,
                                        const char *call)
{
    *promise = NULL;
    if (guard_admit(loop, call))
        return NULL;
    struct arena *waits = &web_of(loop)->waits;
    struct promised_wait *wait = arena_take(waits);
    if (!wait) {
        fail_no_memory(call);
        return NULL;
    }
    *promise = operation_begin(loop, &wait->operation, signal, abort_wait, call);
    if (*promise)
        promise_make_fleeting(*promise);
    if (!wait->operation.promise) {
        arena_give(waits, wait);
        return NULL;
    }
    wait->finalizer.run = end_wait;
    wait->outcome = result_static_error(FLOOP_ECANCELED, "the loop has been destroyed");
    return wait;
}

/* Ties the wait to its callback. If the callback could not be made, or there is no memory, this
 * rejects the promise, frees the wait and returns false. */
static bool attach_wait(floop *loop, struct promised_wait *wait, struct callback callback,
                        const char *call)
{
    if (callback.record && callback_extend(loop, callback)) {
        wait->id = callback_id(loop, callback);
        operation_tie(&wait->operation, callback, &wait->finalizer);
        return true;
    }
    if (callback.record) {
        callback_end(loop, callback);
        fail_no_memory(call);
    }
    wait->outcome = result_last_error();
    end_wait(loop, &wait->finalizer);
    return false;
}

static void fulfil(floop *loop, void *data)
{
    (void)loop;
    struct promised_wait *wait = data;
    wait->outcome = floop_nothing();
}

static void fulfil_with_time(floop *loop, const floop_frame *frame, void *data)
{
    (void)loop;
    struct promised_wait *wait = data;
    wait->outcome = floop_number(frame->time);
}

static void fulfil_with_deadline(floop *loop, const floop_idle *idle, void *data)
{
    (void)loop;
    struct promised_wait *wait = data;
    wait->outcome = floop_number(idle->deadline);
}

floop_promise *floop_sleep(floop *loop, double ms, floop_signal *signal)
{
    floop_promise *promise;
    struct promised_wait *wait = begin_wait(loop, signal, &promise, __func__);
    if (!wait)
        return promise;
    const struct callback timeout =
        callback_create(loop, KIND_TIMEOUT, __func__, fulfil, wait, __func__);
    if (attach_wait(loop, wait, timeout, __func__))
        deadlines_add_clamped(loop, timeout, nanos_from_ms(ms));
    return promise;
}

static void reject_as_dropped(floop *loop, void *data)
{
    (void)loop;
    struct promised_wait *wait = data;
    wait->outcome = result_static_error(FLOOP_EABORTED, "the time line has been released");
}

floop_promise *floop_timeline_sleep(floop_timeline *line, double ms, floop_signal *signal)
{
    if (timeline_check(line, __func__))
        return NULL;
    floop *loop = line->loop;
    floop_promise *promise;
    struct promised_wait *wait = begin_wait(loop, signal, &promise, __func__);
    if (!wait)
        return promise;
    const struct callback timeout =
        callback_create(loop, KIND_TIMEOUT, __func__, fulfil, wait, __func__);
    const struct line_wait on_line = {
        .delay = nanos_from_ms(ms), .is_clamped = true, .dropped = reject_as_dropped};
    if (attach_wait(loop, wait, timeout, __func__) &&
        !timeline_add(loop, line->timers, timeout, on_line)) {
        fail_no_memory(__func__);
        wait->outcome = result_last_error();
        callback_end(loop, timeout);
    }
    return promise;
}

floop_promise *floop_next_frame(floop *loop, floop_signal *signal)
{
    floop_promise *promise;
    struct promised_wait *wait = begin_wait(loop, signal, &promise, __func__);
    if (wait)
        attach_wait(loop, wait, frame_request(loop, __func__, fulfil_with_time, wait, __func__),
                    __func__);
    return promise;
}

floop_promise *floop_next_idle(floop *loop, double timeout_ms, floop_signal *signal)
{
    floop_promise *promise;
    struct promised_wait *wait = begin_wait(loop, signal, &promise, __func__);
    if (wait)
        attach_wait(loop, wait,
                    idle_request(loop, __func__, fulfil_with_deadline, timeout_ms, wait, __func__),
                    __func__);
    return promise;
}

floop_promise *floop_yield(floop *loop)
{
    if (guard_admit(loop, __func__))
        return NULL;
    const struct context *context = stack_context(loop);
    if (!context)
        context = &plain_contexts[FLOOP_PRIORITY_DEFAULT];
    floop_promise *promise;
    struct promised_wait *wait = begin_wait(loop, signal_of_context(context), &promise, __func__);
    if (!wait)
        return promise;
    const struct callback continuation =
        callback_create(loop, KIND_TASK, __func__, fulfil, wait, __func__);
    if (attach_wait(loop, wait, continuation, __func__)) {
        tasks_set_context(continuation, context);
        tasks_post(loop, continuation, context->priority, CONTINUATION);
    }
    return promise;
}
