/* The priorities of the reference's signals, after the web's TaskSignal. */
#include "reference_signal.h"

floop_priority priority_of(struct context context)
{
    if (context.priority != FLOOP_PRIORITY_DEFAULT)
        return context.priority;
    return context.signal ? context.signal->priority : FLOOP_PRIORITY_USER_VISIBLE;
}

struct signal *give_priority(struct signal *signal, floop_priority fixed,
                             const struct signal *source)
{
    if (fixed != FLOOP_PRIORITY_DEFAULT) {
        signal->priority = fixed;
    } else if (source) {
        signal->leader = source->leader;
        signal->priority = source->priority;
    }
    return signal;
}

static void change_priority(struct signal *signal, floop_priority priority)
{
    const struct value change = {.number = 10 * signal->priority + priority};
    const struct item *end = end_of_items();
    signal->priority = priority;
    for (struct item *item = reference.items; item < end; item++) {
        if (item->live && item->hears == signal)
            call_listener(item, &(struct run){0}, change);
    }
}

int set_priority(struct signal *leader, floop_priority priority)
{
    if (leader->changes_priority)
        return FLOOP_ENESTED;
    leader->changes_priority = true;
    for (struct signal *signal = leader; signal; signal = signal->next) {
        if (signal->leader == leader && signal->priority != priority)
            change_priority(signal, priority);
    }
    leader->changes_priority = false;
    if (leader->causes == 0)
        end_priority_listeners(leader);
    return 0;
}

/* A change that is under way is heard to its end first. */
void end_priority_listeners(struct signal *leader)
{
    if (leader->changes_priority)
        return;
    for (struct signal *signal = leader; signal; signal = signal->next) {
        if (signal->leader != leader)
            continue;
        signal->leader = NULL;
        for (struct item *item = reference.items; item < end_of_items(); item++) {
            if (item->hears == signal)
                cancel_item(item);
        }
    }
}
