/* floop_run_command: waiting for a turn, and collecting what the child writes. */
#include <string.h>

#include <frameloop/timers.h>

#include "webapi/io/growing_bytes.h"
#include "webapi/process/process.h"
#include "webapi/stream/stream.h"

enum {
    MOST_RUNNING = 128,
    RETRY_MS = 100,
    USUAL_MAX_OUTPUT = 1 << 30,
};

/* One loop's commands. Only the first in line is made ready, so each task starts one child. */
struct commands {
    struct list in_line;
    size_t running;
};

/* What the child has written to one of its outputs. */
struct capture {
    struct run *run;
    floop_id stream;     /* It is 0 once the stream has closed. */
    floop_result buffer; /* It is held, and its size is the room in it. */
    size_t size;
};

struct run {
    struct process process;
    struct commands *commands;
    struct list link;
    floop_id retry;
    bool has_started;
    bool holds_clock;
    bool wants_our_directory;
    size_t max_output;
    struct capture output, errors;
    floop_result failure; /* It is held. */
};

static struct run *run_of(struct request *request)
{
    return CONTAINER_OF(request, struct run, process.request);
}

static void call_next(struct commands *commands)
{
    if (!list_is_empty(&commands->in_line) && commands->running < MOST_RUNNING)
        request_ready(&CONTAINER_OF(commands->in_line.next, struct run, link)->process.request,
                      IO_POLL);
}

static void let_clock_go(struct run *run)
{
    if (run->holds_clock)
        clock_let_go(run->process.request.loop);
    run->holds_clock = false;
}

/* The clock moves on, since the child's grace must be able to run out. */
static void end_early(struct request *request)
{
    let_clock_go(run_of(request));
    process_end(&run_of(request)->process);
}

static void fail(struct run *run, floop_result error)
{
    if (run->failure.error)
        result_discard(error);
    else
        run->failure = result_hold(error);
    end_early(&run->process.request);
}

static void collect(floop *loop, const floop_event *event, void *data)
{
    (void)loop;
    struct capture *capture = data;
    struct run *run = capture->run;
    const char *program = run->process.plan.arguments[0];
    const size_t size = capture->size + event->detail.size;
    if (run->process.is_being_ended)
        return;
    if (size > run->max_output) {
        fail(run, floop_error(FLOOP_ELIMIT, "%s has written more than %zu bytes (max_output)",
                              program, run->max_output));
    } else if (!growing_bytes_reserve(&capture->buffer, capture->size, event->detail.size)) {
        fail(run, floop_error(FLOOP_ENOMEM, "out of memory for the output of %s", program));
    } else {
        memcpy((char *)capture->buffer.bytes + capture->size, event->detail.bytes,
               event->detail.size);
        capture->size = size;
    }
}

static void note_close(floop *loop, const floop_event *event, void *data)
{
    (void)loop;
    struct capture *capture = data;
    capture->stream = 0;
    if (event->detail.error)
        fail(capture->run, event->detail);
    request_ready(&capture->run->process.request, IO_POLL);
}

static void begin_capture(struct run *run, struct capture *capture, enum standard_stream which)
{
    floop *loop = run->process.request.loop;
    const char *call = run->process.request.call;
    const floop_id stream = run->process.streams[which];
    *capture = (struct capture){.run = run, .stream = stream};
    if (stream && (!floop_on_named(loop, stream, "data", call, collect, capture) ||
                   !floop_on_named(loop, stream, "close", call, note_close, capture)))
        fail(run, result_last_error());
}

static bool is_shortage(int error)
{
    return error == -EMFILE || error == -ENFILE || error == -EAGAIN;
}

/* A child can inherit a directory that it could not reach by its path. */
static floop_result start_child(struct run *run)
{
    struct child_plan *plan = &run->process.plan;
    char *directory = plan->directory;
    char *here = run->wants_our_directory ? child_fix_directory(".") : NULL;
    if (here && strcmp(here, directory) == 0)
        plan->directory = NULL;
    free(here);
    const floop_result outcome = process_start(&run->process);
    plan->directory = directory;
    return outcome;
}

static void retry(floop *loop, void *commands)
{
    (void)loop;
    call_next(commands);
}

static void start(struct run *run)
{
    floop *loop = run->process.request.loop;
    struct commands *commands = run->commands;
    const floop_result outcome = start_child(run);
    /* The next command to end frees what this one lacks, unless the program does so sooner. */
    floop_cancel(loop, run->retry);
    if (is_shortage(outcome.error) && commands->running > 0) {
        run->retry =
            floop_set_timeout_named(loop, run->process.request.call, retry, RETRY_MS, commands);
        result_discard(outcome);
        return;
    }
    if (outcome.error) {
        request_finish(&run->process.request, outcome);
        return;
    }
    list_remove(&run->link);
    run->has_started = true;
    run->holds_clock = true;
    clock_hold(loop);
    commands->running++;
    begin_capture(run, &run->output, STANDARD_OUTPUT);
    begin_capture(run, &run->errors, STANDARD_ERROR);
    call_next(commands);
}

static floop_result bytes_of(struct capture *capture)
{
    growing_bytes_cut(&capture->buffer, capture->size);
    return capture->buffer;
}

static void take_step(struct request *request)
{
    struct run *run = run_of(request);
    struct process *process = &run->process;
    if (!run->has_started && !process->is_being_ended) {
        start(run);
        return;
    }
    if (run->has_started && !process_take_end(process))
        return;
    if (process->is_being_ended)
        request_finish(request, run->failure);
    else if (!run->output.stream && !run->errors.stream)
        process_finish(process, bytes_of(&run->output), bytes_of(&run->errors));
}

static void free_run(struct request *request)
{
    struct run *run = run_of(request);
    if (run->commands) {
        list_remove(&run->link);
        run->commands->running -= run->has_started;
        call_next(run->commands);
    }
    let_clock_go(run);
    floop_cancel(request->loop, run->retry);
    floop_cancel(request->loop, run->output.stream);
    floop_cancel(request->loop, run->errors.stream);
    result_release(run->output.buffer);
    result_release(run->errors.buffer);
    result_release(run->failure);
    process_free(request);
}

static bool start_commands(floop *loop, void *state)
{
    (void)loop;
    list_init(&((struct commands *)state)->in_line);
    return true;
}

static int check_options(const floop_process_options *options, const char *call)
{
    if (options->detached)
        return floop_fail(FLOOP_EINVAL, "%s: only floop_spawn can detach a child", call);
    if (leads_to_us(options->input) && !options->input_bytes)
        return fail_null(call, "`input_bytes` for its pipe");
    return 0;
}

floop_promise *floop_run_command(floop *loop, const char *const *arguments,
                                 const floop_process_options *options)
{
    static const struct request_type type = {take_step, end_early, free_run};
    static const struct local_type commands_type = {sizeof(struct commands),
                                                    .start = start_commands};
    floop_process_options chosen = options ? *options : (floop_process_options){0};
    if (guard_admit(loop, __func__))
        return NULL;
    if (command_check(arguments, &chosen, __func__) || check_options(&chosen, __func__))
        return promise_refused(loop, __func__);
    struct commands *commands = local_get(loop, &commands_type);
    if (!commands) {
        fail_no_memory(__func__);
        return promise_refused(loop, __func__);
    }
    /* The program may have gone elsewhere by the time that this command starts. */
    if (!chosen.directory)
        chosen.directory = ".";
    floop_promise *promise;
    struct run *run = process_begin(loop, &type, sizeof *run, arguments, &chosen,
                                    (struct stream_defaults){CHILD_GETS_NOTHING, CHILD_GETS_PIPE},
                                    &promise, __func__);
    if (!run)
        return promise;
    run->commands = commands;
    run->wants_our_directory = !options || !options->directory;
    run->max_output = chosen.max_output ? chosen.max_output : USUAL_MAX_OUTPUT;
    const bool is_first = list_is_empty(&commands->in_line);
    list_append(&commands->in_line, &run->link);
    if (is_first)
        call_next(commands);
    return promise;
}
