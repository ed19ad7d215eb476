#include "webapi/events/priority.h"

static struct context *own_context(floop_signal *signal)
{
    return &signal->contexts[FLOOP_PRIORITY_DEFAULT];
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
    list_remove(&links->cursor);
    list_remove(&links->end);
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

static void change_followers(floop_signal *leader, floop_priority previous, floop_priority priority)
{
    floop_signal *follower = hold_follower_after(leader, &leader->priority.followers);
    while (follower) {
        /* One that a listener has just made may have the new priority already. */
        if (own_context(follower)->priority != priority) {
            own_context(follower)->priority = priority;
            tell_listeners(follower, previous);
        }
        floop_signal *next = hold_follower_after(leader, &follower->priority.link);
        release_as_hook(leader->loop, &follower->counted);
        follower = next;
    }
    /* No task can run meanwhile, so one pass over the queues serves all the followers. */
    tasks_follow_contexts(leader->loop, previous, priority);
}

int priority_change(floop_signal *leader, floop_priority priority, const char *call)
{
    if (leader->priority.is_changing)
        return floop_fail(FLOOP_ENESTED, "%s: the controller's priority is being changed", call);
    const floop_priority previous = own_context(leader)->priority;
    if (priority == previous)
        return 0;
    signal_retain(leader);
    leader->priority.is_changing = true;
    own_context(leader)->priority = priority;
    tasks_follow_contexts(leader->loop, previous, priority);
    tell_listeners(leader, previous);
    if (!list_is_empty(&leader->priority.followers))
        change_followers(leader, previous, priority);
    leader->priority.is_changing = false;
    /* A listener may have released the controller. */
    if (leader->live_causes == 0)
        priority_lose_controller(leader);
    release_as_hook(leader->loop, &leader->counted);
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
    if (guard_owner_admits(signal->loop, call))
        return 0;
    return signal_add_listener(signal, &signal->priority.listeners, name,
                               (floop_fn *)(void (*)(void))fn, data, call);
}

floop_id(floop_on_priority_change)(floop_signal *signal, floop_priority_fn *fn, void *data)
{
    return floop_on_priority_change_named(signal, NULL, fn, data);
}
