/* floop_spawn and floop_kill. */
#include "webapi/process/process.h"
#include "webapi/stream/reading.h"

static struct process *process_of(struct request *request)
{
    return CONTAINER_OF(request, struct process, request);
}

static bool has_news(const struct process *process, enum standard_stream which)
{
    struct stream *stream = process_stream(process, which);
    return stream && stream_has_news(stream, process->written[which]);
}

static void conclude(struct request *request)
{
    struct process *process = process_of(request);
    if (!process_take_end(process))
        return;
    if (has_news(process, STANDARD_OUTPUT) || has_news(process, STANDARD_ERROR))
        request_ready(request, IO_POLL);
    else
        process_finish(process, floop_nothing(), floop_nothing());
}

static void abort_process(struct request *request)
{
    process_end(process_of(request));
}

static const struct request_type spawn_type = {conclude, abort_process, process_free};

static int check_pipes(const floop_process_options *options, const floop_child *child,
                       const char *call)
{
    const bool has_pipe = (leads_to_us(options->input) && !options->input_bytes) ||
                          leads_to_us(options->output) || leads_to_us(options->errors);
    return has_pipe && !child ? fail_null(call, "floop_child that is to get the pipes") : 0;
}

floop_promise *floop_spawn(floop *loop, const char *const *arguments,
                           const floop_process_options *options, floop_child *child)
{
    static const floop_process_options defaults;
    if (!options)
        options = &defaults;
    if (child)
        *child = (floop_child){0};
    if (guard_admit(loop, __func__))
        return NULL;
    if (command_check(arguments, options, __func__) || check_pipes(options, child, __func__))
        return promise_refused(loop, __func__);
    floop_promise *promise;
    struct process *process =
        process_begin(loop, &spawn_type, sizeof *process, arguments, options,
                      (struct stream_defaults){CHILD_INHERITS, CHILD_INHERITS}, &promise, __func__);
    if (!process)
        return promise;
    const floop_result start = process_start(process);
    if (start.error) {
        floop_fail(start.error, "%s: %s", __func__, start.message);
        request_finish(&process->request, start);
        return promise;
    }
    if (options->detached)
        floop_keep_alive(loop, process->request.id, false);
    if (child)
        *child = (floop_child){.id = process->request.id,
                               .pid = process->pid,
                               .input = process->has_input ? 0 : process->streams[STANDARD_INPUT],
                               .output = process->streams[STANDARD_OUTPUT],
                               .errors = process->streams[STANDARD_ERROR]};
    return promise;
}

int floop_kill(floop *loop, floop_id child, int signal_number)
{
    const int misuse = guard_thread(loop, __func__);
    if (misuse)
        return misuse;
    struct request *request = request_find(loop, child, &spawn_type);
    if (!request && callback_find(loop, child).record)
        return floop_fail(FLOOP_EINVAL, "%s: the id is not a child from floop_spawn", __func__);
    if (!request || process_of(request)->has_ended)
        return floop_fail(FLOOP_ESTALE, "%s: the child has ended", __func__);
    const struct process *process = process_of(request);
    const int error = child_signal(process->child, signal_number);
    return error ? floop_fail(error, "%s: cannot send signal %d to %s: %s", __func__, signal_number,
                              process->plan.arguments[0], floop_strerror(error))
                 : 0;
}
