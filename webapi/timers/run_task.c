/* floop_run_task, which is the web's scheduler.postTask with its promise. */
#include "webapi/events/operation.h"
#include "webapi/timers/task_options.h"

static const char call[] = "floop_run_task";

/* It is the data of its task, and lasts as long as that task's id. */
struct promised_task {
    struct operation operation;
    struct finalizer finalizer;
    floop_id id;
    floop_task_fn *fn;
    /* An abort may end the operation while `fn` runs, so the task holds these two itself. */
    floop_promise *promise;
    const struct context *context;
};

static void run(floop *loop, void *data)
{
    struct promised_task *task = data;
    promise_begin_using_data(task->promise);
    operation_settle(&task->operation, task->fn(loop, full_of(task->promise)->data));
}

static void abort_task(floop *loop, struct operation *operation)
{
    const struct callback task =
        callback_find(loop, CONTAINER_OF(operation, struct promised_task, operation)->id);
    /* A task that is running cannot be cancelled, but its promise is rejected all the same. */
    if (!task.record || !callback_cancel(loop, task))
        operation_settle(operation, floop_nothing());
}

static void end_task(floop *loop, struct finalizer *finalizer)
{
    struct promised_task *task = CONTAINER_OF(finalizer, struct promised_task, finalizer);
    operation_settle(&task->operation,
                     result_static_error(FLOOP_ECANCELED, "the loop has been destroyed"));
    promise_end_using_data(task->promise);
    release_as_hook(loop, &task->promise->counted);
    release_as_hook(loop, task->context->owner);
    free(task);
}

/* Queues a task whose operation is under way. Returns false if it cannot have an id. */
static bool post(floop *loop, struct promised_task *task, const char *name, double delay_ms)
{
    const struct callback callback =
        callback_create_extended(loop, KIND_TASK, name, run, task, call);
    if (!callback.record)
        return false;
    task->id = callback_id(loop, callback);
    task->promise = promise_retain(task->operation.promise);
    task->promise->own.job.name = name;
    task->promise->own.job.origin = tracing_origin(loop);
    counted_retain(task->context->owner);
    operation_tie(&task->operation, callback, &task->finalizer);
    tasks_set_context(callback, task->context);
    if (delay_ms > 0)
        deadlines_add(loop, callback, nanos_from_ms(delay_ms));
    else
        tasks_post(loop, callback, task->context->priority, NEW_TASK);
    return true;
}

floop_promise *floop_run_task_named(floop *loop, const char *name, floop_task_fn *fn,
                                    const floop_task_options *options, void *data)
{
    if (guard_admit(loop, call))
        return NULL;
    if (!fn)
        fail_null(call, "callback");
    const struct context *context = fn ? context_of_options(loop, options, call) : NULL;
    if (!context)
        return promise_refused_with_data(loop, data, call);
    data_check_lasts(loop, data, call);
    struct promised_task *task = malloc(sizeof *task);
    if (!task) {
        fail_no_memory(call);
        return NULL;
    }
    *task = (struct promised_task){.finalizer.run = end_task, .fn = fn, .context = context};
    floop_promise *promise =
        operation_begin(loop, &task->operation, signal_of_context(context), abort_task, call);
    if (promise)
        promise_set_data(promise, data);
    if (task->operation.promise &&
        post(loop, task, name_or_default(name), options ? options->delay_ms : 0))
        return promise;
    operation_settle(&task->operation, result_last_error());
    free(task);
    return promise;
}

floop_promise *(floop_run_task)(floop *loop, floop_task_fn *fn, const floop_task_options *options,
                                void *data)
{
    return floop_run_task_named(loop, NULL, fn, options, data);
}
