/* The calls that make a signal (from a controller, a timeout or other signals), and that read
 * one. */
#include <frameloop/held.h>

#include "scheduler/seams/ids.h"
#include "webapi/events/priority.h"
#include "webapi/promise/result.h"
#include "webapi/timers/timeline.h"

/* A controller is its signal under another type, and holds one reference to it. */
static floop_signal *signal_of(floop_controller *controller)
{
    return (floop_signal *)(void *)controller;
}

floop_controller *floop_controller_create(floop *loop)
{
    floop_signal *signal =
        guard_admit(loop, __func__) ? NULL : signal_new(loop, OBJECT_CONTROLLER, 0, __func__);
    if (signal) {
        signal->live_causes = 1;
        signal->has_controller = true;
        signal->priority.leader = signal;
    }
    return (floop_controller *)(void *)signal;
}

/* True if this thread may use the signal. Its reference count is not atomic, so only the loop's
 * thread may, until the loop is destroyed. */
static bool may_touch(const floop_signal *signal, const char *call)
{
    return signal && !object_is_gone(signal, OBJECT_SIGNAL, call) &&
           (!signal->loop || guard_thread(signal->loop, call) == 0);
}

static const char controller_released[] = "the controller has been released already";

/* Its signal may outlive a controller. */
static bool controller_is_gone(const floop_signal *signal, const char *call)
{
    return checks_are_on() && signal &&
           (ledger_refuses(signal, OBJECT_CONTROLLER, call) ||
            (!signal->has_controller && ledger_fail(signal, call, controller_released)));
}

void floop_controller_release(floop_controller *controller)
{
    floop_signal *signal = signal_of(controller);
    if (controller_is_gone(signal, __func__) || !may_touch(signal, __func__))
        return;
    if (!signal->has_controller) {
        fail_release(signal, __func__, controller_released);
        return;
    }
    signal->has_controller = false;
    if (checks_are_on())
        ledger_refile(signal, OBJECT_SIGNAL, signal);
    signal_lose_cause(signal);
    priority_lose_controller(signal);
    signal_release(signal);
}

floop_signal *floop_controller_signal(floop_controller *controller)
{
    return controller_is_gone(signal_of(controller), __func__) ? NULL : signal_of(controller);
}

static NEVER_INLINE int abort_controller(floop_controller *controller, floop_result reason,
                                         const char *call)
{
    floop_signal *signal = signal_of(controller);
    if (result_is_gone(reason, call))
        return FLOOP_EINVAL;
    int error = controller_is_gone(signal, call) ? FLOOP_EINVAL : 0;
    if (signal && !error)
        error = guard_owner_settles(signal->loop, call);
    if (!signal || error) {
        result_discard(reason);
        return error;
    }
    cleanups_make_room(signal->loop);
    signal_abort(signal, result_as_error(reason, FLOOP_EABORTED, "aborted"));
    return 0;
}

int floop_abort(floop_controller *controller)
{
    return abort_controller(controller, floop_nothing(), __func__);
}

int floop_abort_with(floop_controller *controller, floop_result reason)
{
    return abort_controller(controller, reason, __func__);
}

NEVER_INLINE int floop_set_priority(floop_controller *controller, floop_priority priority)
{
    floop_signal *signal = signal_of(controller);
    if (!signal)
        return fail_null(__func__, "controller");
    if (controller_is_gone(signal, __func__))
        return FLOOP_EINVAL;
    int error = guard_owner(signal->loop, __func__);
    if (!error)
        error = check_priority(priority, __func__);
    if (error)
        return error;
    cleanups_make_room(signal->loop);
    return priority_change(signal, plain_contexts[priority].priority, __func__);
}

static floop_signal *new_lent_signal(floop *loop, size_t sources, const char *call)
{
    if (!loans_reserve(stack_loans(loop))) {
        fail_no_memory(call);
        return NULL;
    }
    floop_signal *signal = signal_new(loop, OBJECT_SIGNAL, sources, call);
    if (signal)
        loans_lend(stack_loans(loop), &signal->counted);
    return signal;
}

/* Whatever is given a NULL signal takes it for one that never aborts, so the failure is silent. */
static floop_signal *loud_if_null(floop_signal *signal)
{
    if (!signal && floop_last_error() != FLOOP_ECANCELED)
        report_mistake("%s. The signal is NULL, so nothing that is given it will ever time out or "
                       "abort",
                       floop_last_error_message());
    return signal;
}

static void time_out(floop *loop, void *data)
{
    (void)loop;
    floop_signal *signal = data;
    const floop_result reason =
        floop_error(FLOOP_ETIMEDOUT, "timed out after %g ms", nanos_to_ms(signal->timeout));
    const bool has_message = reason.error == FLOOP_ETIMEDOUT;
    signal_abort(signal, has_message ? reason : result_static_error(FLOOP_ETIMEDOUT, "timed out"));
}

/* The signal's time line is being released, so the signal can never abort. */
static void lose_timer(floop *loop, void *data)
{
    (void)loop;
    floop_signal *signal = signal_retain(data);
    signal_lose_cause(signal);
    signal_release(signal);
}

/* With no line, the timer is on the loop's clock. */
static floop_signal *new_timeout_signal(floop *loop, struct timeline *line, double ms,
                                        const char *call)
{
    floop_signal *signal = guard_admit(loop, call) ? NULL : new_lent_signal(loop, 0, call);
    if (!signal)
        return NULL;
    const struct callback timer = callback_create(loop, KIND_TIMEOUT, call, time_out, signal, call);
    if (!timer.record)
        return NULL;
    signal->timeout = nanos_from_ms(ms);
    const struct line_wait wait = {.delay = signal->timeout, .dropped = lose_timer};
    if (!line) {
        deadlines_add(loop, timer, signal->timeout);
    } else if (!timeline_add(loop, line, timer, wait)) {
        callback_end(loop, timer);
        fail_no_memory(call);
        return NULL;
    }
    signal->timer = callback_id(loop, timer);
    signal->live_causes = 1;
    return signal;
}

floop_signal *floop_signal_timeout(floop *loop, double ms)
{
    return loud_if_null(new_timeout_signal(loop, NULL, ms, __func__));
}

floop_signal *floop_timeline_signal_timeout(floop_timeline *line, double ms)
{
    if (timeline_check(line, __func__))
        return loud_if_null(NULL);
    return loud_if_null(new_timeout_signal(line->loop, line->timers, ms, __func__));
}

static void depend_on(floop_signal *dependent, floop_signal *source)
{
    /* A source that is given twice is added once. A dependent's sources are all added in one call,
     * so an earlier entry for it would be the last in the source's list. */
    const struct list *latest = source->dependents.prev;
    if (source->live_causes == 0 ||
        (latest != &source->dependents &&
         CONTAINER_OF(latest, const struct dependency, link)->dependent == dependent))
        return;
    struct dependency *dependency = &dependent->sources[dependent->source_count++];
    dependency->source = signal_retain(source);
    dependency->dependent = dependent;
    list_append(&source->dependents, &dependency->link);
    dependent->live_causes++;
}

/* A dependent's few sources are used in its place, so that it can be freed and a chain stays short.
 * Copying many would make a long chain take quadratic time and memory. */
static bool is_bypassed(const floop_signal *source)
{
    enum {
        MOST_COPIED_SOURCES = 8
    };
    return source->is_dependent && source->source_count <= MOST_COPIED_SOURCES;
}

/* Returns the most sources that a signal made from `signals` can have, or an error code. */
static ptrdiff_t count_sources(floop *loop, floop_signal *const *signals, size_t count,
                               const char *call)
{
    ptrdiff_t sources = 0;
    if (!signals && count > 0)
        return fail_null(call, "array of signals");
    for (size_t i = 0; i < count; i++) {
        if (signals[i] && signals[i]->loop != loop)
            return signal_check(loop, signals[i], call);
        if (signals[i])
            sources += is_bypassed(signals[i]) ? (ptrdiff_t)signals[i]->source_count : 1;
    }
    return sources;
}

static floop_signal *new_dependent(floop *loop, floop_signal *const *sources, size_t count,
                                   const char *call)
{
    const ptrdiff_t most = count_sources(loop, sources, count, call);
    floop_signal *any = most < 0 ? NULL : new_lent_signal(loop, (size_t)most, call);
    if (!any)
        return NULL;
    any->is_dependent = true;
    for (size_t i = 0; i < count; i++) {
        if (floop_signal_aborted(sources[i])) {
            signal_abort(any, sources[i]->reason);
            return any;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (sources[i] && !is_bypassed(sources[i])) {
            depend_on(any, sources[i]);
            continue;
        }
        for (size_t j = 0; sources[i] && j < sources[i]->source_count; j++)
            depend_on(any, sources[i]->sources[j].source);
    }
    return any;
}

floop_signal *floop_signal_any(floop *loop, floop_signal *const *sources, size_t count)
{
    return loud_if_null(
        guard_admit(loop, __func__) ? NULL : new_dependent(loop, sources, count, __func__));
}

floop_signal *floop_task_signal_any(floop *loop, floop_signal *const *sources, size_t count,
                                    const floop_task_signal_options *options)
{
    static const floop_task_signal_options defaults;
    if (!options)
        options = &defaults;
    if (guard_admit(loop, __func__) || check_priority(options->priority, __func__) ||
        signal_check_loop(loop, options->priority_source, __func__) ||
        floop_check_reserved(options->reserved, sizeof options->reserved, __func__))
        return NULL;
    floop_signal *any = loud_if_null(new_dependent(loop, sources, count, __func__));
    if (any)
        priority_init(any, options->priority, options->priority_source);
    return any;
}

floop_signal *floop_signal_within(floop *loop, floop_signal *signal, double ms)
{
    floop_signal *timeout = new_timeout_signal(loop, NULL, ms, __func__);
    return loud_if_null(timeout && signal
                            ? new_dependent(loop, FLOOP_SIGNALS(signal, timeout), __func__)
                            : timeout);
}

floop_signal *floop_signal_retain(floop_signal *signal)
{
    if (!may_touch(signal, __func__))
        return NULL;
    signal->counted.programs_own++;
    return signal_retain(signal);
}

void floop_signal_release(floop_signal *signal)
{
    if (may_touch(signal, __func__) && program_lets_go(&signal->counted, __func__))
        signal_release(signal);
}

floop_signal *floop_signal_hold(floop_signal *signal)
{
    return may_touch(signal, __func__) ? signal_retain(signal) : NULL;
}

void floop_signal_let_go(floop_signal *signal)
{
    if (may_touch(signal, __func__))
        signal_release(signal);
}

bool floop_signal_aborted(const floop_signal *signal)
{
    return signal && !object_is_gone(signal, OBJECT_SIGNAL, __func__) && signal_has_aborted(signal);
}

floop_result floop_signal_reason(const floop_signal *signal)
{
    return may_touch(signal, __func__) ? signal->reason : floop_nothing();
}

floop_priority floop_signal_priority(const floop_signal *signal)
{
    if (!may_touch(signal, __func__))
        return FLOOP_PRIORITY_USER_VISIBLE;
    return signal->contexts[FLOOP_PRIORITY_DEFAULT].priority;
}
