#include "webapi/events/steps.h"

enum {
    MOST_RUN_AT_ONCE = 1024,
    SWEPT_IN_A_TURN = 256,
    /* A listener's step counts as this many, since an add-on's id is one, and may close a socket.
     */
    LISTENER_WEIGHT = 32
};

void steps_add(floop_signal *signal, struct abort_step *step)
{
    step->age = signal->next_step_age++;
    list_append(&signal->steps[URGENT_STEPS], &step->link);
}

void steps_tie(floop_signal *signal, struct abort_step *step, struct callback callback,
               struct finalizer *finalizer)
{
    step->id = callback_id(signal->loop, callback);
    if (!callback_can_be_doomed(callback))
        return;
    finalizer->dooms = &signal->has_doomed;
    list_remove(&step->link);
    list_append(&signal->steps[callback_kind(callback) == KIND_TASK ? TASK_STEPS : OTHER_STEPS],
                &step->link);
}

bool steps_are_many(const floop_signal *first)
{
    if (loop_is_closing(first->loop))
        return false;
    size_t count = 0;
    for (const floop_signal *signal = first; signal; signal = signal->next_in_line) {
        for (int i = TASK_STEPS; i < STEP_LISTS; i++) {
            LIST_FOR_EACH (link, &signal->steps[i]) {
                if (++count > MOST_RUN_AT_ONCE)
                    return true;
            }
        }
    }
    return false;
}

bool steps_run_first(floop *loop, struct list *steps)
{
    struct list *link = list_pop(steps);
    if (!link)
        return false;
    struct abort_step *step = CONTAINER_OF(link, struct abort_step, link);
    step->run(loop, step);
    return true;
}

static uint64_t first_age(const struct list *steps)
{
    return list_is_empty(steps) ? UINT64_MAX
                                : CONTAINER_OF(steps->next, const struct abort_step, link)->age;
}

/* Of the signal's lists from `first` on, the one that has the oldest step, or else an empty one. */
static struct list *oldest_list(floop_signal *signal, enum step_list first)
{
    struct list *oldest = &signal->steps[first];
    for (struct list *other = oldest + 1; other < signal->steps + STEP_LISTS; other++) {
        if (first_age(other) < first_age(oldest))
            oldest = other;
    }
    return oldest;
}

static int weigh_first(const floop *loop, const struct list *steps)
{
    const struct callback first =
        callback_find(loop, CONTAINER_OF(steps->next, const struct abort_step, link)->id);
    return first.record && callback_kind(first) == KIND_LISTENER ? LISTENER_WEIGHT : 1;
}

static bool sweep(floop *loop, struct chore *chore)
{
    (void)chore;
    struct web_loop *web = web_of(loop);
    for (int done = 0; done < SWEPT_IN_A_TURN && !list_is_empty(&web->signals_to_sweep);) {
        floop_signal *signal = CONTAINER_OF(web->signals_to_sweep.next, floop_signal, sweep_link);
        struct list *steps = oldest_list(signal, TASK_STEPS);
        if (list_is_empty(steps)) {
            done++;
            list_remove(&signal->sweep_link);
            release_as_hook(loop, &signal->counted);
        } else {
            done += weigh_first(loop, steps);
            steps_run_first(loop, steps);
        }
    }
    web->is_sweeping = !list_is_empty(&web->signals_to_sweep);
    return web->is_sweeping;
}

static void leave_to_sweep(floop_signal *signal)
{
    struct web_loop *web = web_of(signal->loop);
    signal->has_doomed = true;
    list_append(&web->signals_to_sweep, &signal_retain(signal)->sweep_link);
    if (web->is_sweeping)
        return;
    web->is_sweeping = true;
    web->sweep.step = sweep;
    chores_add(signal->loop, &web->sweep);
}

void steps_run(floop_signal *signal, bool defers)
{
    if (defers && !signal->has_doomed && !list_is_empty(oldest_list(signal, TASK_STEPS)))
        leave_to_sweep(signal);
    struct list *urgent = &signal->steps[URGENT_STEPS];
    while (steps_run_first(signal->loop,
                           signal->has_doomed ? urgent : oldest_list(signal, URGENT_STEPS)))
        continue;
}
