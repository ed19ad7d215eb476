/* floop_post_task, which is the web's scheduler.postTask. */
#include "scheduler/seams/ids.h"
#include "webapi/timers/task_options.h"

static const char call[] = "floop_post_task";

static NEVER_INLINE floop_id give_up(floop *loop, struct callback task)
{
    callback_end(loop, task);
    fail_no_memory(call);
    return 0;
}

static NEVER_INLINE floop_id post_in_full(floop *loop, const char *name, floop_fn *fn,
                                          const floop_task_options *options, void *data,
                                          floop_release_fn *release)
{
    if (guard_schedule(loop, fn, call))
        return 0;
    floop_signal *signal = options ? options->signal : NULL;
    const struct context *context = context_of_options(loop, options, call);
    if (!context || signal_check(loop, signal, call))
        return 0;
    const bool is_delayed = options && options->delay_ms > 0;
    const struct callback task = callback_create(loop, KIND_TASK, name, fn, data, call);
    if (!task.record)
        return 0;
    if (signal || is_delayed) {
        if (!callback_extend(loop, task) || (signal && !signal_bind(signal, task)))
            return give_up(loop, task);
        tasks_set_context(task, context);
    }
    if (release && !callback_set_release(loop, task, release))
        return give_up(loop, task);
    if (is_delayed)
        deadlines_add(loop, task, nanos_from_ms(options->delay_ms));
    else
        tasks_post(loop, task, context->priority, NEW_TASK);
    return callback_id(loop, task);
}

static ALWAYS_INLINE floop_id post(floop *loop, const char *name, floop_fn *fn,
                                   const floop_task_options *options, void *data,
                                   floop_release_fn *release)
{
    if (UNLIKELY(options) || UNLIKELY(!fn) || UNLIKELY(!callback_is_at_hand(loop)))
        return post_in_full(loop, name, fn, options, data, release);
    const struct callback task = callback_create_at_hand(loop, KIND_TASK, name, fn, data);
    if (release && !callback_set_release(loop, task, release))
        return give_up(loop, task);
    tasks_post(loop, task, FLOOP_PRIORITY_USER_VISIBLE, NEW_TASK);
    return callback_id(loop, task);
}

floop_id floop_post_task_named(floop *loop, const char *name, floop_fn *fn,
                               const floop_task_options *options, void *data)
{
    return post(loop, name, fn, options, data, NULL);
}

floop_id floop_post_task_owned_named(floop *loop, const char *name, floop_fn *fn,
                                     const floop_task_options *options, void *data,
                                     floop_release_fn *release)
{
    return post(loop, name, fn, options, data, release);
}

floop_id(floop_post_task_owned)(floop *loop, floop_fn *fn, const floop_task_options *options,
                                void *data, floop_release_fn *release)
{
    return floop_post_task_owned_named(loop, NULL, fn, options, data, release);
}

floop_id(floop_post_task)(floop *loop, floop_fn *fn, const floop_task_options *options, void *data)
{
    return floop_post_task_named(loop, NULL, fn, options, data);
}
