#include "webapi/events/priority.h"

static struct context *own_context(floop_signal *signal)
{
    return &signal->contexts[FLOOP_PRIORITY_DEFAULT];
}

static void set_priority(floop_signal *signal, floop_priority priority)
{
    own_context(signal)->priority = priority;
    LIST_FOR_EACH (link, &signal->steps[TASK_STEPS]) {
        const floop_id id = CONTAINER_OF(link, struct abort_step, link)->id;
        const struct callback task = callback_find(signal->loop, id);
        if (task.record)
            tasks_follow_context(signal->loop, task);
    }
}

void priority_init(floop_signal *signal, floop_priority priority, const floop_signal *source)
{
    if (priority != FLOOP_PRIORITY_DEFAULT || !source) {
        own_context(signal)->priority = plain_contexts[priority].priority;
        return;
    }
    own_context(signal)->priority = source->contexts[FLOOP_PRIORITY_DEFAULT].priority;
    signal->priority.leader = source->priority.leader;
    if (signal->priority.leader)
        list_append(&signal->priority.leader->priority.followers, &signal->priority.link);
}

struct listener_call {
    struct callback listener;
    floop_signal *signal;
    floop_priority previous;
};

static void call_listener(floop *loop, void *argument)
{
    const struct listener_call *call = argument;
    floop_priority_fn *fn = (floop_priority_fn *)(void (*)(void))callback_function(call->listener);
    fn(loop, call->signal, call->previous, callback_data(call->listener));
}

static void stop_telling(floop_signal *signal)
{
    list_remove(&signal->priority.cursor);
    list_remove(&signal->priority.end);
}

static void tell_listeners(floop_signal *signal, floop_priority previous)
{
    floop *loop = signal->loop;
    struct priority_links *links = &signal->priority;
    list_prepend(&links->listeners, &links->cursor);
    list_append(&links->listeners, &links->end);
    while (links->cursor.next != &links->end) {
        struct list *link = links->cursor.next;
        list_remove(&links->cursor);
        list_prepend(link, &links->cursor);
        struct listener_call call = {signal_listener_at(loop, link), signal, previous};
        if (call.listener.record && !loop_is_closing(loop))
            callback_invoke(loop, call.listener, call_listener, &call);
    }
    stop_telling(signal);
}

/* Retains and returns the first follower after `link`, or NULL. A release function may find one
 * that has lost its last reference, which is passed over. */
static floop_signal *hold_follower_after(floop_signal *leader, const struct list *link)
{
    for (struct list *at = link->next; at != &leader->priority.followers; at = at->next) {
        floop_signal *follower = CONTAINER_OF(at, floop_signal, priority.link);
        if (follower->counted.references > 0)
            return signal_retain(follower);
    }
    return NULL;
}

/* One floop_set_priority. It holds the leader, and the follower whose listeners are being told. */
struct change {
    floop_signal *leader;
    floop_signal *follower;
    floop_priority previous;
};

/* Goes on from the change's follower, or else from the first. */
static void change_followers(struct change *change, bool tells_listeners)
{
    floop_signal *leader = change->leader;
    const floop_priority priority = own_context(leader)->priority;
    if (list_is_empty(&leader->priority.followers))
        return;
    if (!change->follower)
        change->follower = hold_follower_after(leader, &leader->priority.followers);
    for (floop_signal *follower; (follower = change->follower);) {
        /* One that a listener has just made may have the new priority already. */
        const bool changes = own_context(follower)->priority != priority;
        if (changes)
            set_priority(follower, priority);
        if (changes && tells_listeners)
            tell_listeners(follower, change->previous);
        change->follower = hold_follower_after(leader, &follower->priority.link);
        release_as_hook(leader->loop, &follower->counted);
    }
}

static void end_change(floop_signal *leader)
{
    leader->priority.is_changing = false;
    /* A listener may have released the controller. */
    if (leader->live_causes == 0)
        priority_lose_controller(leader);
    release_as_hook(leader->loop, &leader->counted);
}

/* After a listener has thrown, every follower still changes, but no other listener runs. */
static void end_change_silently(floop *loop, void *state)
{
    (void)loop;
    struct change *change = state;
    stop_telling(change->follower ? change->follower : change->leader);
    change_followers(change, false);
    end_change(change->leader);
}

int priority_change(floop_signal *leader, floop_priority priority, const char *call)
{
    if (leader->priority.is_changing)
        return floop_fail(FLOOP_ENESTED, "%s: the controller's priority is being changed", call);
    struct change first = {.leader = leader, .previous = own_context(leader)->priority};
    if (priority == first.previous)
        return 0;
    floop *loop = leader->loop;
    struct change *change = cleanup_push(loop, end_change_silently, &first);
    signal_retain(leader);
    leader->priority.is_changing = true;
    set_priority(leader, priority);
    tell_listeners(leader, first.previous);
    change_followers(change, true);
    cleanup_pop(loop, change);
    end_change(leader);
    return 0;
}

static void fix_priority(floop_signal *signal)
{
    signal->priority.leader = NULL;
    if (signal->counted.references > 0)
        signal_cancel_listeners(signal, &signal->priority.listeners);
}

void priority_lose_controller(floop_signal *leader)
{
    if (leader->priority.is_changing)
        return;
    fix_priority(leader);
    for (struct list *link; (link = list_pop(&leader->priority.followers));)
        fix_priority(CONTAINER_OF(link, floop_signal, priority.link));
}

floop_id floop_on_priority_change_named(floop_signal *signal, const char *name,
                                        floop_priority_fn *fn, void *data)
{
    static const char call[] = "floop_on_priority_change";
    if (!signal || !fn) {
        fail_null(call, signal ? "callback" : "signal");
        return 0;
    }
    if (object_is_gone(signal, OBJECT_SIGNAL, call) || guard_owner_admits(signal->loop, call))
        return 0;
    return signal_add_listener(signal, &signal->priority.listeners, name,
                               (floop_fn *)(void (*)(void))fn, data, call);
}

floop_id(floop_on_priority_change)(floop_signal *signal, floop_priority_fn *fn, void *data)
{
    return floop_on_priority_change_named(signal, NULL, fn, data);
}
