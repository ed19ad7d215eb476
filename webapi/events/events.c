#include "webapi/events/events.h"

#include <stdio.h>
#include <string.h>

#include "webapi/events/abort.h"
#include "webapi/promise/result.h"

/* A listener lasts as long as its id. The program's data is in the id's record. */
struct listener {
    struct list link;
    struct list peers;       /* a ring of the target's listeners of this type, in order of age */
    struct index_link entry; /* It is in use while this is the oldest of them. */
    floop_target *target;
    floop_id id;
    floop_listener_fn *fn;
    uint64_t age;
    bool once;
    char type[];
};

struct dispatch {
    floop_event event;
    struct dispatch *outer;
    struct listener *next; /* the listener to look at next, or NULL */
    struct listener *current;
    struct callback callback; /* the current listener's id */
    uint64_t age_limit;
    bool stopped;
};

floop_target *target_new(floop *loop, const char *call)
{
    if (guard_admit(loop, call))
        return NULL;
    floop_target *target = object_new(sizeof *target, OBJECT_TARGET, loop, call);
    if (!target) {
        fail_no_memory(call);
        return NULL;
    }
    target->loop = loop;
    list_init(&target->listeners);
    list_append(&web_of(loop)->targets, &target->link);
    return target;
}

floop_target *floop_target_create(floop *loop)
{
    return target_new(loop, __func__);
}

static void free_if_unused(floop_target *target)
{
    if (!target->released || target->dispatches || !list_is_empty(&target->listeners))
        return;
    list_remove(&target->link);
    object_free(target);
}

static int order_by_type(const void *type, const struct index_link *entry)
{
    return strcmp(type, CONTAINER_OF(entry, const struct listener, entry)->type);
}

static struct listener *oldest_listener(const floop_target *target, const char *type)
{
    struct index_link *entry = index_find(&target->oldest_by_type, type, order_by_type);
    return entry ? CONTAINER_OF(entry, struct listener, entry) : NULL;
}

/* The next younger listener of the same type, or NULL. */
static struct listener *next_peer(const struct listener *listener)
{
    struct listener *next = CONTAINER_OF(listener->peers.next, struct listener, peers);
    return next->age > listener->age ? next : NULL;
}

static void join_target(struct listener *listener)
{
    floop_target *target = listener->target;
    struct listener *oldest = oldest_listener(target, listener->type);
    list_append(&target->listeners, &listener->link);
    if (oldest) {
        list_append(&oldest->peers, &listener->peers);
    } else {
        list_init(&listener->peers);
        index_add(&target->oldest_by_type, listener->type, order_by_type, &listener->entry);
    }
}

static void leave_target(struct listener *listener)
{
    floop_target *target = listener->target;
    struct listener *next = next_peer(listener);
    for (struct dispatch *dispatch = target->dispatches; dispatch; dispatch = dispatch->outer) {
        if (dispatch->next == listener)
            dispatch->next = next;
    }
    if (CONTAINER_OF(listener->peers.prev, struct listener, peers)->age >= listener->age) {
        index_remove(&target->oldest_by_type, listener->type, order_by_type);
        if (next)
            index_add(&target->oldest_by_type, next->type, order_by_type, &next->entry);
    }
    list_remove(&listener->peers);
    list_remove(&listener->link);
    listener->target = NULL;
}

static void remove_listener(floop *loop, void *self)
{
    (void)loop;
    struct listener *listener = self;
    if (listener->target)
        leave_target(listener);
    free(listener);
}

void target_release(floop_target *target)
{
    target->is_releasing = true;
    for (struct dispatch *dispatch = target->dispatches; dispatch; dispatch = dispatch->outer)
        dispatch->stopped = true;
    for (struct list *link; (link = list_pop(&target->listeners));) {
        struct listener *listener = CONTAINER_OF(link, struct listener, link);
        leave_target(listener);
        floop_cancel(target->loop, listener->id);
    }
    target->released = true;
    free_if_unused(target);
}

void floop_target_release(floop_target *target)
{
    if (!target || object_is_gone(target, OBJECT_TARGET, __func__) ||
        (target->loop && guard_owner_settles(target->loop, __func__)))
        return;
    if (target->source)
        fail_release(target, __func__, only_borrowed);
    else if (target->is_releasing)
        fail_release(target, __func__, "the event target has been released already");
    else
        target_release(target);
}

static int check_target(floop_target *target, const char *type, const char *call)
{
    if (!target || !type)
        return fail_null(call, target ? "event type" : "target");
    if (object_is_gone(target, OBJECT_TARGET, call))
        return FLOOP_EINVAL;
    const int error = guard_owner_admits(target->loop, call);
    if (error || !target->released)
        return error;
    return floop_fail(FLOOP_EINVAL, "%s: the target has been released", call);
}

static int check_type(const floop_target *target, const char *type, const char *call)
{
    char known[128] = "";
    if (!target->types)
        return 0;
    for (const char *const *fired = target->types; *fired; fired++) {
        if (strcmp(*fired, type) == 0)
            return 0;
    }
    for (const char *const *fired = target->types; *fired; fired++) {
        const size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s\"%s\"", used ? ", " : "", *fired);
    }
    return floop_fail(FLOOP_EINVAL, "%s: it fires no \"%s\" event, only %s", call, type, known);
}

static int check_options(const floop *loop, const floop_listen_options *options, const char *call)
{
    const int error = floop_check_reserved(options->reserved, sizeof options->reserved, call);
    return error ? error : signal_check(loop, options->signal, call);
}

floop_id floop_listen_named(floop_target *target, const char *type, const char *name,
                            floop_listener_fn *fn, const floop_listen_options *options, void *data)
{
    static const char call[] = "floop_listen";
    static const floop_listen_options defaults;
    if (!options)
        options = &defaults;
    if (check_target(target, type, call) || guard_schedule(target->loop, fn, call) ||
        check_type(target, type, call) || check_options(target->loop, options, call))
        return 0;
    floop *loop = target->loop;
    const struct callback made =
        callback_create_extended(loop, KIND_LISTENER, name, NULL, data, call);
    if (!made.record)
        return 0;
    const size_t type_size = strlen(type) + 1;
    /* A short event name fits in the struct's padding. That saving matters with 10,000 sockets. */
    const size_t size = offsetof(struct listener, type) + type_size;
    struct listener *listener = malloc(size > sizeof *listener ? size : sizeof *listener);
    if (!listener || (options->signal && !signal_bind(options->signal, made))) {
        free(listener);
        callback_end(loop, made);
        fail_no_memory(call);
        return 0;
    }
    const floop_id id = callback_id(loop, made);
    *listener = (struct listener){
        .target = target, .id = id, .fn = fn, .age = target->next_age++, .once = options->once};
    memcpy(listener->type, type, type_size);
    join_target(listener);
    callback_set_owner(made, remove_listener, listener);
    callback_set_weak(loop, made, true);
    guard_hook(loop, target->listener_added, target->owner);
    return id;
}

floop_id(floop_listen)(floop_target *target, const char *type, floop_listener_fn *fn,
                       const floop_listen_options *options, void *data)
{
    return floop_listen_named(target, type, NULL, fn, options, data);
}

bool target_has_listener(const floop_target *target, const char *type)
{
    for (const struct listener *at = oldest_listener(target, type); at; at = next_peer(at)) {
        if (!callback_is_doomed(callback_at(target->loop, at->id)))
            return true;
    }
    return false;
}

static void call_listener(floop *loop, void *argument)
{
    struct dispatch *dispatch = argument;
    floop_listener_fn *fn = dispatch->current->fn;
    if (dispatch->current->once)
        callback_end(loop, dispatch->callback);
    fn(loop, &dispatch->event, callback_data(dispatch->callback));
}

static inline void end_dispatch(floop *loop, void *state)
{
    const struct dispatch *dispatch = state;
    dispatch->event.target->dispatches = dispatch->outer;
    free_if_unused(dispatch->event.target);
    release_as_hook(loop, dispatch->event.detail.owner);
}

void target_dispatch(floop_target *target, const char *type, floop_result held)
{
    floop *loop = target->loop;
    struct dispatch spare;
    struct dispatch *dispatch = cleanup_reserve(loop, end_dispatch, &spare);
    *dispatch = (struct dispatch){.event = {type, target, held, target->source},
                                  .outer = target->dispatches,
                                  .next = oldest_listener(target, type),
                                  .age_limit = target->next_age};
    target->dispatches = dispatch;
    while (!dispatch->stopped && dispatch->next && dispatch->next->age < dispatch->age_limit) {
        struct listener *listener = dispatch->next;
        dispatch->next = next_peer(listener);
        /* A listener whose id is in the middle of ending is still in the list, and is skipped. */
        dispatch->callback = callback_find(loop, listener->id);
        dispatch->current = listener;
        if (dispatch->callback.record)
            callback_invoke(loop, dispatch->callback, call_listener, dispatch);
    }
    cleanup_finish(loop, end_dispatch, dispatch);
}

NEVER_INLINE int floop_dispatch_event(floop_target *target, const char *type, floop_result detail)
{
    if (result_is_gone(detail, __func__))
        return FLOOP_EINVAL;
    const floop_result held = result_hold(detail);
    const int error = check_target(target, type, __func__);
    if (error) {
        result_release(held);
        return error;
    }
    cleanups_make_room(target->loop);
    target_dispatch(target, type, held);
    return 0;
}

void floop_stop_immediate_propagation(const floop_event *event)
{
    if (!event)
        return;
    for (struct dispatch *dispatch = event->target->dispatches; dispatch;
         dispatch = dispatch->outer)
        dispatch->stopped |= &dispatch->event == event;
}

void targets_orphan(floop *loop)
{
    for (struct list *link; (link = list_pop(&web_of(loop)->targets));)
        CONTAINER_OF(link, floop_target, link)->loop = NULL;
}
