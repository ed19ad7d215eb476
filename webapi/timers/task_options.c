#include "webapi/timers/task_options.h"

const struct context *context_of_options(const floop *loop, const floop_task_options *options,
                                         const char *call)
{
    if (!options)
        return &plain_contexts[FLOOP_PRIORITY_DEFAULT];
    if (check_priority(options->priority, call) || signal_check_loop(loop, options->signal, call) ||
        floop_check_reserved(options->reserved, sizeof options->reserved, call))
        return NULL;
    return &(options->signal ? options->signal->contexts : plain_contexts)[options->priority];
}

int floop_get_task_options(const floop *loop, floop_task_options *options)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    if (!options)
        return fail_null(__func__, "pointer to the options");
    const struct context *context = stack_context(loop);
    floop_signal *signal = signal_of_context(context);
    *options = (floop_task_options){.signal = signal};
    if (context && !(signal && context == &signal->contexts[FLOOP_PRIORITY_DEFAULT]))
        options->priority = context->priority;
    return 0;
}

NEVER_INLINE int floop_call_as_task_named(floop *loop, const char *name, floop_fn *fn,
                                          const floop_task_options *options, void *data)
{
    static const char call[] = "floop_call_as_task";
    const int error = guard_schedule(loop, fn, call);
    if (error)
        return error;
    cleanups_make_room(loop);
    const struct context *context = context_of_options(loop, options, call);
    if (!context)
        return floop_last_error();
    if (options && options->delay_ms > 0)
        return floop_fail(FLOOP_EINVAL, "%s: the call is made now, so it takes no delay", call);
    tasks_call_now(loop, name_or_default(name), context, fn, data);
    return 0;
}

int(floop_call_as_task)(floop *loop, floop_fn *fn, const floop_task_options *options, void *data)
{
    return floop_call_as_task_named(loop, NULL, fn, options, data);
}
