#include "library.h"

#include <math.h>

#include "../heap.h"
#include "system.h"
#include "world.h"

struct library library;

/* Always readable. */
static floop_descriptor watched_fd;

floop_id id_of(const struct op *op, const struct activation *activation)
{
    if (op->id != OWN_ID)
        return library.ids[op->id];
    return activation->job ? activation->job->id : 0;
}

void require_empty_stack(void)
{
    require(floop_call_stack(library.loop, NULL, 0) == 1,
            "nothing queued starts while the stack is not empty");
}

static void run_queued(struct job *job, double input)
{
    struct call call = {0};
    require_empty_stack();
    world_check_callback(library.loop);
    check_line_of(job);
    call_job(&call.activation, job, (struct value){.number = (uint32_t)llround(input * 1000)});
    if (out_of_fuel() && (job->op->kind == OP_INTERVAL || job->op->kind == OP_WATCH))
        floop_cancel(library.loop, job->id);
}

static void on_call(floop *loop, void *job)
{
    run_queued(job, 0);
}

static void on_frame(floop *loop, const floop_frame *frame, void *job)
{
    run_queued(job, frame->time);
}

static void on_idle(floop *loop, const floop_idle *idle, void *job)
{
    run_queued(job, idle->deadline + (idle->did_timeout ? 0.001 : 0));
}

static void on_readable(floop *loop, floop_descriptor fd, unsigned events, void *job)
{
    require(fd == watched_fd && events == FLOOP_READABLE, "a watch hears what it asked for");
    run_queued(job, 0);
}

static void on_report(floop *loop, const floop_report *report, void *data)
{
    call_report_hook(&(struct activation){0}, report->kind, report->error);
}

void release_job(void *job)
{
    call_release(&(struct activation){0}, job, true);
}

static int end_schedule(struct job *job, int status)
{
    require(status < 0 || !is_destroying(), "destroy refuses new work");
    return end_offer(job, status);
}

int keep_id(struct job *job, floop_id id)
{
    if (!id)
        return end_schedule(job, floop_last_error());
    library.ids[job->op->id] = job->id = id;
    end_schedule(job, 0);
    if (job->op->release == NONE || job->wants_release)
        return 0;
    const int status = floop_on_release(library.loop, id, release_job);
    job->wants_release = status == 0;
    return status;
}

static floop_release_fn *release_for(struct job *job)
{
    job->wants_release = job->op->release != NONE;
    return job->wants_release ? release_job : NULL;
}

static floop_id schedule(floop *loop, const struct op *op, struct job *job)
{
    const floop_task_options options = task_options_of(op);
    if (op->line != NONE && (op->kind == OP_TIMEOUT || op->kind == OP_INTERVAL))
        return set_line_timer(job, on_call);
    switch (op->kind) {
    case OP_TIMEOUT:
        return floop_set_timeout(loop, on_call, op->ms, job);
    case OP_INTERVAL:
        return floop_set_interval(loop, on_call, op->ms, job);
    case OP_TASK:
        note_bound(job, op);
        if (op->flag)
            return floop_post_task_owned(loop, on_call, &options, job, release_for(job));
        return floop_post_task(loop, on_call, &options, job);
    case OP_IMMEDIATE:
        return floop_set_immediate(loop, on_call, job);
    case OP_FRAME:
        return floop_request_animation_frame(loop, on_frame, job);
    case OP_IDLE:
        return floop_request_idle_callback(loop, on_idle, op->ms, job);
    default:
        return floop_watch(loop, watched_fd, FLOOP_READABLE, on_readable, job);
    }
}

static int queue_microtask(floop *loop, const struct op *op)
{
    struct job *job = begin_offer(op);
    if (op->kind == OP_TICK)
        return end_schedule(job, floop_next_tick_owned(loop, on_call, job, release_for(job)));
    return end_schedule(job, floop_queue_microtask_owned(loop, on_call, job, release_for(job)));
}

static int send_posts(floop *loop, const struct op *op)
{
    floop_sender *sender = floop_sender_create(loop);
    if (!sender)
        return floop_last_error();
    library.ids[op->id] = floop_sender_id(sender);
    int status = 0;
    for (int post = 0; post < post_count(op) && status == 0; post++) {
        struct job *job = begin_offer(op);
        job->id = library.ids[op->id];
        status = end_schedule(job, floop_send_owned(sender, on_call, job, release_for(job)));
    }
    floop_sender_release(sender);
    return status;
}

static int cancel(floop *loop, floop_id id)
{
    const bool prevented = floop_cancel(loop, id);
    if (prevented)
        note_cancelled(id);
    return prevented;
}

static int restart(floop *loop, floop_id id, int ms)
{
    const int status = floop_restart_timer(loop, id, ms);
    if (status < 0)
        return status;
    note_restarted(id, ms);
    /* The timer counts as new, even if its deadline is the same, so the world must look anew. */
    return world_work(loop, 0);
}

static void set_saved_options(floop_task_options options)
{
    floop_signal *old = library.saved_options.signal;
    library.saved_options = options;
    floop_signal_retain(options.signal);
    floop_signal_release(old);
}

static int save_options(floop *loop)
{
    floop_task_options options;
    const int status = floop_get_task_options(loop, &options);
    if (status < 0)
        return status;
    const int folded = fold_options(options.priority,
                                    options.signal ? floop_signal_priority(options.signal)
                                                   : FLOOP_PRIORITY_DEFAULT,
                                    floop_signal_aborted(options.signal));
    set_saved_options(options);
    return folded;
}

static void on_call_as_task(floop *loop, void *job)
{
    call_job(&(struct call){0}.activation, job, (struct value){0});
}

static int call_as_task(floop *loop, const struct op *op)
{
    floop_task_options options = op->flag ? library.saved_options : task_options_of(op);
    options.delay_ms = 0;
    struct job *job = begin_offer(op);
    return end_offer(job, floop_call_as_task(loop, on_call_as_task, &options, job));
}

static int idle_time_left(floop *loop, const struct job *job)
{
    if (!job || job->op->kind != OP_IDLE)
        return SKIPPED;
    return (int)llround(fmax(0, floop_current_idle(loop)->deadline - floop_now(loop)) * 1000);
}

static int call_foreign(floop *loop, const struct op *op)
{
    if (is_destroying())
        return SKIPPED;
    struct job *job = begin_offer(op);
    struct call call = {0};
    const int status = floop_enter(loop, "foreign");
    if (status < 0)
        return end_offer(job, status);
    call_job(&call.activation, job, (struct value){0});
    end_offer(job, 0);
    return floop_leave(loop);
}

static void empty_slots(void)
{
    empty_promise_slots();
    set_saved_options((floop_task_options){0});
    empty_signal_slots();
    empty_line_slots();
}

static void finish(void)
{
    if (!library.loop)
        return;
    end_trace();
    if (!library.program->outlives_loop)
        empty_slots();
    begin_destroy();
    require(floop_destroy(library.loop) == 0, "destroy succeeds, whatever is pending");
    library.loop = NULL;
    empty_slots();
    check_that_add_ons_have_ended();
    check_that_bulk_is_gone();
}

static int perform_loop_op(floop *loop, const struct op *op, struct activation *activation)
{
    const floop_id id = id_of(op, activation);
    switch (op->kind) {
    case OP_TICK:
    case OP_MICROTASK:
        return queue_microtask(loop, op);
    case OP_SEND:
        return send_posts(loop, op);
    case OP_CANCEL:
        return id ? cancel(loop, id) : SKIPPED;
    case OP_RESTART:
        return id ? restart(loop, id, op->ms) : SKIPPED;
    case OP_KEEP_ALIVE:
        return id && !is_listener(id) ? floop_keep_alive(loop, id, op->flag) : SKIPPED;
    case OP_ADVANCE:
        library.worked += (int64_t)op->ms * 1000;
        return world_work(loop, op->ms);
    case OP_FOREIGN:
        return call_foreign(loop, op);
    case OP_SAVE_OPTIONS:
        return save_options(loop);
    case OP_CALL_AS_TASK:
        return call_as_task(loop, op);
    case OP_IDLE_TIME:
        return idle_time_left(loop, activation->job);
    case OP_FRAME_RATE:
        return floop_set_frame_rate(loop, capped_frame_ms(op) ? 1000.0 / capped_frame_ms(op) : 0);
    case OP_FRAME_TICK:
        return library.program->host_has_clock ? tick_frame_clock() : SKIPPED;
    case OP_STOP:
        floop_stop(loop);
        return 0;
    case OP_RUN:
        return floop_run(loop);
    case OP_RUN_FOR:
        return floop_run_for(loop, op->ms);
    case OP_DISPATCH:
        return floop_dispatch(loop, op->flag ? (double)INFINITY : op->ms);
    case OP_DESTROY:
        if (activation->script != MAIN_SCRIPT)
            return floop_destroy(loop);
        finish();
        return DESTROYED;
    default: {
        struct job *job = begin_offer(op);
        return keep_id(job, schedule(loop, op, job));
    }
    }
}

static int perform(const struct op *op, struct activation *activation)
{
    if (!library.loop)
        return SKIPPED;
    if (op->kind >= FIRST_PROMISE_OP)
        return perform_promise_op(op, activation);
    if (op->kind >= FIRST_SIGNAL_OP)
        return perform_signal_op(op, activation);
    if (op->kind >= FIRST_BULK_OP)
        return perform_bulk_op(op);
    if (op->kind >= FIRST_ADD_ON_OP)
        return perform_add_on_op(op, activation);
    if (op->kind >= FIRST_LINE_OP)
        return perform_line_op(op);
    return perform_loop_op(library.loop, op, activation);
}

static floop_descriptor make_readable_socket(void)
{
    floop_descriptor ends[2];
    make_socket_pair(ends);
    send_text(ends[1], "x");
    require(socket_is_readable(ends[0], 10000), "a socket becomes readable");
    return ends[0];
}

static void start(const struct program *program)
{
    if (!watched_fd)
        watched_fd = make_readable_socket();
    library = (struct library){.program = program};
    library.loop = world_create_loop((floop_options){
        .clamp = program->clamp,
        .frame_hz = 1000.0 / program->frame_ms,
    });
    require(library.loop != NULL, "a loop can be created");
    floop_on_report(library.loop, on_report, NULL);
    floop_set_limit(library.loop, FLOOP_LIMIT_SENDER_QUEUE, 4); /* a large one is slow to make */
    fill_promise_slots();
    fill_signal_slots();
    fill_line_slots();
    reset_add_ons();
    reset_bulk();
    if (program->host_has_clock)
        take_frame_clock();
    floop_set_limit(library.loop, program->limit, (size_t)program->limit_value);
    heap_fail(program->failing_request, HEAP_FAIL_ONE);
}

static int64_t now(void)
{
    return llround(floop_now(library.loop) * 1000);
}

static floop_phase phase(void)
{
    return floop_current_phase(library.loop);
}

const struct engine library_engine = {
    .start = start,
    .perform = perform,
    .finish = finish,
    .releases_all = true,
    .now = now,
    .line_now = library_line_now,
    .phase = phase,
};
