#include "webapi/process/process.h"

#include <frameloop/timers.h>

#include "webapi/stream/channel_stream.h"
#include "webapi/stream/reading.h"
#include "webapi/stream/writing.h"

enum {
    USUAL_GRACE_MS = 2000
};

/* The program gets a pointer to the first member. */
struct exit_record {
    floop_exit exit;
    floop_result output, errors;
};

void *process_begin(floop *loop, const struct request_type *type, size_t size,
                    const char *const *arguments, const floop_process_options *options,
                    struct stream_defaults defaults, floop_promise **promise, const char *call)
{
    struct process *process = request_begin(loop, type, size, options->signal, promise, call);
    if (!process)
        return NULL;
    unsent_init(&process->input);
    process->has_input = options->input_bytes != NULL;
    process->kills_leftovers = options->kill_leftovers;
    process->grace_ms = options->grace_ms > 0 ? options->grace_ms : USUAL_GRACE_MS;
    if (command_plan(&process->plan, arguments, options, defaults) &&
        (!options->directory ||
         (process->plan.directory = child_fix_directory(options->directory))) &&
        unsent_add(&process->input, options->input_bytes, options->input_size))
        return process;
    fail_no_memory(call);
    request_finish(&process->request, result_last_error());
    return NULL;
}

struct stream *process_stream(const struct process *process, enum standard_stream which)
{
    return source_find(process->request.loop, process->streams[which], &any_stream);
}

static void on_child_ended(void *data)
{
    struct process *process = data;
    process->has_ended = true;
    process->end = child_end(process->child);
    for (enum standard_stream which = STANDARD_OUTPUT; which < STANDARD_STREAMS; which++) {
        const struct stream *stream = process_stream(process, which);
        process->written[which] = stream ? channel_stream_arrived(stream) : 0;
    }
    request_ready(&process->request, IO_POLL);
}

static void give_input(struct process *process, struct stream *stream)
{
    floop_keep_alive(stream->source.loop, stream->source.id, false);
    if (!process->has_input)
        return;
    stream_write_all_of(stream, &process->input);
    stream_end(stream);
}

static void open_stream(struct process *process, enum standard_stream which, struct channel *pipe)
{
    static const char *const names[] = {"input", "output", "error output"};
    struct stream *stream = pipe_stream_open(
        process->request.loop, pipe,
        stream_label_format("the %s of %s", names[which], process->plan.arguments[0]),
        process->request.call);
    if (!stream) {
        process->error = floop_last_error();
        child_kill(process->child);
        return;
    }
    process->streams[which] = stream->source.id;
    if (which == STANDARD_INPUT) {
        give_input(process, stream);
    } else {
        stream_await_listener(stream);
        stream_start_reading(stream);
    }
}

static floop_result cannot_run(const struct process *process, int code)
{
    const char *cause = floop_strerror(code);
    if (code == -EAGAIN)
        cause = "the system allows no more processes or threads";
    else if (code == -ENOEXEC)
        cause = "it is neither a program nor a script that starts with #!";
    return floop_error(code, "cannot run %s: %s", process->plan.arguments[0], cause);
}

floop_result process_start(struct process *process)
{
    const struct child_plan *plan = &process->plan;
    struct child_start started;
    const int error =
        child_start(io_poller(process->request.loop), plan, on_child_ended, process, &started);
    if (error && started.directory_is_at_fault)
        return floop_error(error, "cannot run %s in the directory %s: %s", plan->arguments[0],
                           plan->directory, floop_strerror(error));
    if (error && started.cause)
        return floop_error(error, "cannot run %s: %s", plan->arguments[0], started.cause);
    if (error)
        return cannot_run(process, error);
    process->child = started.child;
    process->pid = started.pid;
    for (enum standard_stream which = 0; which < STANDARD_STREAMS; which++) {
        if (started.pipes[which])
            open_stream(process, which, started.pipes[which]);
    }
    return floop_nothing();
}

static void end_grace(floop *loop, void *data)
{
    const struct process *process = data;
    /* A child of another user's may be beyond our reach. It is then left to run on. */
    if (process->child && !child_kill(process->child))
        floop_cancel(loop, process->request.id);
}

void process_end(struct process *process)
{
    const struct request *request = &process->request;
    if (process->is_being_ended)
        return;
    process->is_being_ended = true;
    floop_keep_alive(request->loop, request->id, true);
    if (!process->child || process->has_ended) {
        request_ready(request, IO_POLL);
        return;
    }
    child_terminate(process->child);
    process->kill_timer = floop_set_timeout_named(request->loop, request->call, end_grace,
                                                  process->grace_ms, process);
    if (!process->kill_timer)
        child_kill(process->child);
}

static void destroy_stream(const struct process *process, enum standard_stream which)
{
    struct stream *stream = process_stream(process, which);
    if (stream)
        stream_destroy(stream);
}

bool process_take_end(struct process *process)
{
    if (!process->has_ended)
        return false;
    destroy_stream(process, STANDARD_INPUT);
    if (process->kills_leftovers)
        child_kill(process->child);
    /* A group's leader is held to the last, since its number is the group's. */
    if (process->plan.ties == CHILD_IN_OUR_GROUP) {
        child_close(process->child, false);
        process->child = NULL;
    }
    return true;
}

static void release_outputs(void *pointer)
{
    struct exit_record *record = pointer;
    result_release(record->output);
    result_release(record->errors);
}

static floop_result make_exit(struct child_end end, floop_result output, floop_result errors)
{
    const floop_result made = floop_pointer_new(sizeof(struct exit_record), release_outputs);
    struct exit_record *record = made.pointer;
    if (made.error)
        return result_static_error(FLOOP_ENOMEM, "out of memory for a child's exit");
    const floop_exit exit = {.ok = end.code == 0,
                             .code = end.code,
                             .signal_number = end.signal,
                             .output = output.size ? output.bytes : "",
                             .output_size = output.size,
                             .errors = errors.size ? errors.bytes : "",
                             .errors_size = errors.size};
    *record = (struct exit_record){exit, result_hold(output), result_hold(errors)};
    return made;
}

void process_finish(struct process *process, floop_result output, floop_result errors)
{
    floop_result outcome;
    if (process->error)
        outcome = cannot_run(process, process->error);
    else if (process->end.error)
        outcome = floop_error(process->end.error,
                              "cannot tell how %s has ended: the program ignores SIGCHLD, or other "
                              "code has waited for that child",
                              process->plan.arguments[0]);
    else
        outcome = make_exit(process->end, output, errors);
    request_finish(&process->request, outcome);
}

void process_free(struct request *request)
{
    struct process *process = CONTAINER_OF(request, struct process, request);
    const bool must_go =
        process->is_being_ended || (!process->has_ended && process->plan.ties != CHILD_DETACHED);
    const bool is_killed = process->child && must_go && child_kill(process->child);
    child_close(process->child, is_killed && loop_is_closing(request->loop));
    floop_cancel(request->loop, process->kill_timer);
    if (!loop_is_closing(request->loop))
        destroy_stream(process, STANDARD_INPUT);
    unsent_drop(&process->input, request->loop);
    command_free(&process->plan);
    request_free(request);
}
