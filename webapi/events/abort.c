#include "webapi/events/abort.h"

#include "webapi/events/steps.h"
#include "webapi/promise/result.h"

/* Ties an id to a signal, for as long as the id lives. */
struct binding {
    struct finalizer finalizer;
    struct abort_step step;
    floop_signal *signal;
};

static void drop_sources(floop_signal *signal, struct graveyard *graveyard)
{
    for (size_t i = 0; i < signal->source_count; i++) {
        list_remove(&signal->sources[i].link);
        counted_drop(&signal->sources[i].source->counted, graveyard);
    }
    signal->source_count = 0;
}

static void dispose_signal(struct floop_counted *counted, struct graveyard *graveyard)
{
    floop_signal *signal = CONTAINER_OF(counted, floop_signal, counted);
    if (signal->loop && signal->timer)
        floop_cancel(signal->loop, signal->timer);
    if (signal->loop)
        graveyard->loop = signal->loop;
    drop_sources(signal, graveyard);
    counted_drop(signal->reason.owner, graveyard);
    list_remove(&signal->priority.link);
    list_remove(&signal->link);
    signal->loop = NULL; /* A stale pointer then fails signal_check_loop, which looks further. */
    object_free(signal);
}

floop_signal *signal_new(floop *loop, enum object_kind kind, size_t sources, const char *call)
{
    floop_signal *signal =
        object_new(sizeof *signal + sources * sizeof(struct dependency), kind, loop, call);
    if (!signal) {
        fail_no_memory(call);
        return NULL;
    }
    signal->counted = (struct floop_counted){.references = 1, .dispose = dispose_signal};
    signal->loop = loop;
    signal->age = web_of(loop)->next_signal_age++;
    for (int i = 0; i < STEP_LISTS; i++)
        list_init(&signal->steps[i]);
    list_init(&signal->listeners);
    list_init(&signal->dependents);
    list_init(&signal->priority.link);
    list_init(&signal->priority.followers);
    list_init(&signal->priority.listeners);
    list_append(&web_of(loop)->signals, &signal->link);
    for (floop_priority priority = 0; priority <= FLOOP_PRIORITY_BACKGROUND; priority++)
        signal->contexts[priority] = (struct context){&signal->counted, priority};
    signal->contexts[FLOOP_PRIORITY_DEFAULT].priority = FLOOP_PRIORITY_USER_VISIBLE;
    return signal;
}

/* The dependent at `link`, or NULL if it is about to be freed. A source does not hold its
 * dependents, so a release function may find one that has lost its last reference. */
static floop_signal *live_dependent(struct list *link)
{
    floop_signal *dependent = CONTAINER_OF(link, struct dependency, link)->dependent;
    return dependent->counted.references > 0 ? dependent : NULL;
}

static void mark_aborted(floop_signal *signal, floop_result reason)
{
    signal_retain(signal);
    signal->reason = result_hold(reason);
    signal->next_in_line = NULL;
    atomic_store_explicit(&signal->aborted, true, memory_order_release);
}

/* Cuts the first `count` signals off the line at `*rest`, and returns them, the oldest first. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static floop_signal *take_sorted(floop_signal **rest, size_t count)
{
    if (count == 1) {
        floop_signal *only = *rest;
        *rest = only->next_in_line;
        only->next_in_line = NULL;
        return only;
    }
    floop_signal *one = take_sorted(rest, count / 2);
    floop_signal *other = take_sorted(rest, count - count / 2);
    floop_signal *first;
    floop_signal **end = &first;
    while (one && other) {
        floop_signal **older = one->age < other->age ? &one : &other;
        *end = *older;
        end = &(*older)->next_in_line;
        *older = *end;
    }
    *end = one ? one : other;
    return first;
}

/* Marks all that depends on the signal, however indirectly, and lines it up behind the signal in
 * order of age. The DOM gets that order by tying each dependent to the first causes themselves. */
static void mark_dependents(floop_signal *signal)
{
    floop_signal *last = signal;
    size_t count = 1;
    bool is_sorted = true;
    for (floop_signal *source = signal; source; source = source->next_in_line) {
        LIST_FOR_EACH (link, &source->dependents) {
            floop_signal *dependent = live_dependent(link);
            if (!dependent || signal_has_aborted(dependent))
                continue;
            mark_aborted(dependent, signal->reason);
            is_sorted &= last->age < dependent->age;
            last = last->next_in_line = dependent;
            count++;
        }
    }
    /* A signal is older than its dependents, so it stays first. */
    if (!is_sorted)
        take_sorted(&signal, count);
}

/* The signals that one abort has marked, and has yet to announce. It holds each. */
struct announcement {
    floop_signal *next;
    bool defers;
};

static void announce_all(floop *loop, struct announcement *announcement, bool calls_listeners)
{
    for (floop_signal *signal; (signal = announcement->next);) {
        steps_run(signal, announcement->defers);
        signal->announced = true;
        if (calls_listeners) {
            while (steps_run_first(loop, &signal->listeners))
                continue;
        } else {
            signal_cancel_listeners(signal, &signal->listeners);
        }
        announcement->next = signal->next_in_line;
        struct graveyard graveyard = {0};
        drop_sources(signal, &graveyard);
        counted_drop(&signal->counted, &graveyard);
        graveyard_empty(&graveyard);
    }
}

/* After a listener has thrown, what is bound is still cancelled, but no other listener runs. */
static void announce_silently(floop *loop, void *announcement)
{
    announce_all(loop, announcement, false);
}

void signal_abort(floop_signal *signal, floop_result reason)
{
    if (signal_has_aborted(signal)) {
        discard_as_hook(signal->loop, reason);
        return;
    }
    /* All the dependents are marked as aborted before any step or listener runs. */
    mark_aborted(signal, reason);
    mark_dependents(signal);
    floop *loop = signal->loop;
    struct announcement first = {signal, steps_are_many(signal)};
    struct announcement *announcement = cleanup_push(loop, announce_silently, &first);
    announce_all(loop, announcement, true);
    cleanup_pop(loop, announcement);
}

static void cancel_bound(floop *loop, struct abort_step *step)
{
    const struct callback bound = callback_find(loop, step->id);
    if (bound.record)
        callback_cancel(loop, bound);
}

void signal_cancel_listeners(floop_signal *signal, struct list *listeners)
{
    signal_retain(signal);
    for (struct list *link; (link = list_pop(listeners));)
        cancel_bound(signal->loop, CONTAINER_OF(link, struct abort_step, link));
    signal_release(signal);
}

/* True if that was the last cause of a signal that has not aborted. */
static bool lose_one_cause(floop_signal *signal)
{
    return signal && --signal->live_causes == 0 && !signal_has_aborted(signal);
}

void signal_lose_cause(floop_signal *signal)
{
    if (!lose_one_cause(signal))
        return;
    /* Those that can no longer abort wait in a line, since a chain may be too long to recurse. */
    floop_signal *last = signal_retain(signal);
    last->next_in_line = NULL;
    while (signal) {
        signal_cancel_listeners(signal, &signal->listeners);
        for (struct list *link; (link = list_pop(&signal->dependents));) {
            floop_signal *dependent = live_dependent(link);
            if (!lose_one_cause(dependent))
                continue;
            last = last->next_in_line = signal_retain(dependent);
            last->next_in_line = NULL;
        }
        floop_signal *done = signal;
        signal = signal->next_in_line;
        signal_release(done);
    }
}

int signal_check_loop(const floop *loop, const floop_signal *signal, const char *call)
{
    if (object_is_gone(signal, OBJECT_SIGNAL, call))
        return FLOOP_EINVAL;
    if (signal && signal->loop != loop)
        return floop_fail(FLOOP_EINVAL, "%s: the signal belongs to another loop", call);
    return 0;
}

int signal_check(const floop *loop, const floop_signal *signal, const char *call)
{
    if (signal_check_loop(loop, signal, call))
        return FLOOP_EINVAL;
    if (signal && signal_has_aborted(signal))
        return floop_fail(FLOOP_EABORTED, "%s: the signal has already aborted", call);
    return 0;
}

static void unbind(floop *loop, struct finalizer *finalizer)
{
    struct binding *binding = CONTAINER_OF(finalizer, struct binding, finalizer);
    floop_signal *signal = binding->signal;
    list_remove(&binding->step.link);
    arena_give(&web_of(loop)->bindings, binding);
    signal_release(signal);
}

/* Returns NULL with no memory. The caller puts the binding's step in a list. */
static struct binding *add_binding(floop_signal *signal, struct callback callback,
                                   void (*run)(floop *loop, struct abort_step *step))
{
    floop *loop = signal->loop;
    if (!callback_extend(loop, callback))
        return NULL;
    struct binding *binding = arena_take(&web_of(loop)->bindings);
    if (!binding)
        return NULL;
    *binding = (struct binding){.finalizer.run = unbind,
                                .step = {.run = run, .id = callback_id(loop, callback)},
                                .signal = signal_retain(signal)};
    callback_add_finalizer(callback, &binding->finalizer);
    return binding;
}

bool signal_bind(floop_signal *signal, struct callback callback)
{
    struct binding *binding = add_binding(signal, callback, cancel_bound);
    if (!binding)
        return false;
    steps_add(signal, &binding->step);
    steps_tie(signal, &binding->step, callback, &binding->finalizer);
    return true;
}

int floop_bind(floop *loop, floop_id id, floop_signal *signal)
{
    const struct callback found = callback_require(loop, id, __func__);
    if (!found.record)
        return floop_last_error();
    if (!signal)
        return 0;
    if (signal->loop != loop)
        return signal_check(loop, signal, __func__);
    if (signal_has_aborted(signal))
        callback_cancel(loop, found);
    else if (!signal_bind(signal, found))
        return fail_no_memory(__func__);
    return 0;
}

static void end_and_call(floop *loop, void *argument)
{
    const struct callback *listener = argument;
    floop_fn *fn = callback_function(*listener);
    callback_end(loop, *listener);
    fn(loop, callback_data(*listener));
}

struct callback signal_listener_at(const floop *loop, struct list *link)
{
    return callback_find(loop, CONTAINER_OF(link, struct abort_step, link)->id);
}

/* An abort runs this step only for the listeners in the signal's own `listeners`. */
static void call_listener(floop *loop, struct abort_step *step)
{
    struct callback listener = signal_listener_at(loop, &step->link);
    if (listener.record && !loop_is_closing(loop))
        callback_invoke(loop, listener, end_and_call, &listener);
}

floop_id signal_add_listener(floop_signal *signal, struct list *listeners, const char *name,
                             floop_fn *fn, void *data, const char *call)
{
    floop *loop = signal->loop;
    const struct callback listener = callback_create(loop, KIND_LISTENER, name, fn, data, call);
    if (!listener.record)
        return 0;
    callback_set_weak(loop, listener, true);
    struct binding *binding = add_binding(signal, listener, call_listener);
    if (binding) {
        list_append(listeners, &binding->step.link);
        return binding->step.id;
    }
    callback_end(loop, listener);
    fail_no_memory(call);
    return 0;
}

floop_id floop_on_abort_named(floop_signal *signal, const char *name, floop_fn *fn, void *data)
{
    static const char call[] = "floop_on_abort";
    if (!signal || !fn) {
        fail_null(call, signal ? "callback" : "signal");
        return 0;
    }
    if (object_is_gone(signal, OBJECT_SIGNAL, call))
        return 0;
    floop *loop = signal->loop;
    /* A dependent that has aborted, but whose listeners have yet to be called, still takes new
     * ones. */
    if (guard_owner_admits(loop, call) || (signal->announced && signal_check(loop, signal, call)))
        return 0;
    return signal_add_listener(signal, &signal->listeners, name, fn, data, call);
}

floop_id(floop_on_abort)(floop_signal *signal, floop_fn *fn, void *data)
{
    return floop_on_abort_named(signal, NULL, fn, data);
}

void signals_init(floop *loop)
{
    struct web_loop *web = web_of(loop);
    list_init(&web->signals);
    list_init(&web->signals_to_sweep);
    arena_init(&web->bindings, sizeof(struct binding));
}

void signals_orphan(floop *loop)
{
    for (struct list *link; (link = list_pop(&web_of(loop)->signals));)
        CONTAINER_OF(link, floop_signal, link)->loop = NULL;
}
