/* floop_next_event: waiting for one event, as a promise. */
#include "webapi/events/events.h"
#include "webapi/events/operation.h"
#include "webapi/promise/unwanted.h"

/* A wait is the data of its listener, and is freed when the listener's id ends. */
struct event_wait {
    struct operation operation;
    struct finalizer finalizer;
    floop *loop;
    floop_id listener;
};

static void abort_wait(floop *loop, struct operation *operation)
{
    floop_cancel(loop, CONTAINER_OF(operation, struct event_wait, operation)->listener);
}

static void fulfil(floop *loop, const floop_event *event, void *data)
{
    (void)loop;
    struct event_wait *wait = data;
    operation_settle(&wait->operation, event->detail);
}

/* The promise settles only after the listener has run, which is after its id has ended. */
static void do_nothing(floop *loop, struct finalizer *finalizer)
{
    (void)loop;
    (void)finalizer;
}

static void end_wait(void *data)
{
    struct event_wait *wait = data;
    operation_settle(
        &wait->operation,
        loop_is_closing(wait->loop)
            ? result_static_error(FLOOP_ECANCELED, "the loop has been destroyed")
            : result_static_error(FLOOP_EABORTED, "floop_next_event: the target has gone away"));
    free(wait);
}

floop_promise *floop_next_event(floop_target *target, const char *type, floop_signal *signal)
{
    if (!target) {
        /* The call that gave no target has said why. */
        if (floop_last_error() != FLOOP_ESTALE)
            fail_null(__func__, "target");
        return NULL;
    }
    if (object_is_gone(target, OBJECT_TARGET, __func__))
        return NULL;
    floop *loop = target->loop;
    if (guard_owner_admits(loop, __func__))
        return NULL;
    struct event_wait *wait = malloc(sizeof *wait);
    if (!wait) {
        fail_no_memory(__func__);
        return NULL;
    }
    floop_promise *promise = operation_begin(loop, &wait->operation, signal, abort_wait, __func__);
    if (wait->operation.promise) {
        wait->loop = loop;
        wait->operation.passes_on = true;
        wait->listener = floop_listen_named(target, type, __func__, fulfil,
                                            &(floop_listen_options){.once = true}, wait);
        if (floop_on_release(loop, wait->listener, end_wait) == 0) {
            const struct callback listener = callback_at(loop, wait->listener);
            wait->finalizer.run = do_nothing;
            operation_tie(&wait->operation, listener, &wait->finalizer);
            /* With no memory for this, the wait only lasts longer. */
            unwanted_watch(promise, listener);
            return promise;
        }
        operation_settle(&wait->operation, result_last_error());
    }
    free(wait);
    return promise;
}
