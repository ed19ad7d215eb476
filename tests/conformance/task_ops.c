/* Ops that queue a callback, or cancel one. */
#include "ops.h"
#include "world.h"

static void make_cancellable(struct step *step, floop_id id)
{
    step->id = id;
    run_require(step->run, id != 0);
    run_bind(step->run,
             (struct binding){.kind = NAME_CANCELLABLE, .name = text_of(step->op, "id"), .id = id});
}

static void op_log(struct step *step)
{
    run_log(step->run, text_of(step->op, "id"));
}

static void op_busy(struct step *step)
{
    world_work(step->run, number_of(step->op, "ms"));
}

static void op_microtask(struct step *step)
{
    run_require(step->run, floop_queue_microtask(step->run->loop, step_callback, step) == 0);
}

static void op_tick(struct step *step)
{
    run_require(step->run, floop_next_tick(step->run->loop, step_callback, step) == 0);
}

static void op_timeout(struct step *step)
{
    const double ms = number_of(step->op, "ms");
    make_cancellable(step, floop_set_timeout(step->run->loop, step_callback, ms, step));
}

static void on_beat(floop *loop, void *data)
{
    struct step *step = data;
    if (++step->calls == number_of(step->op, "times"))
        floop_cancel(loop, step->id);
    step_callback(loop, step);
}

static void op_interval(struct step *step)
{
    const double ms = number_of(step->op, "ms");
    make_cancellable(step, floop_set_interval(step->run->loop, on_beat, ms, step));
}

static void op_immediate(struct step *step)
{
    make_cancellable(step, floop_set_immediate(step->run->loop, step_callback, step));
}

static void on_frame(floop *loop, const floop_frame *frame, void *step)
{
    step_callback(loop, step);
}

static void op_frame(struct step *step)
{
    make_cancellable(step, floop_request_animation_frame(step->run->loop, on_frame, step));
}

static void on_idle(floop *loop, const floop_idle *idle, void *step)
{
    step_callback(loop, step);
}

static void op_idle(struct step *step)
{
    const double ms = number_of(step->op, "ms");
    make_cancellable(step, floop_request_idle_callback(step->run->loop, on_idle, ms, step));
}

static void op_cancel(struct step *step)
{
    const struct binding *target =
        run_find(step->run, NAME_CANCELLABLE, text_of(step->op, "target"));
    if (target)
        floop_cancel(step->run->loop, target->id);
}

static void op_task(struct step *step)
{
    const floop_task_options options = {
        .priority = priority_named(text_of(step->op, "priority")),
        .signal = step_signal(step),
    };
    run_require_unless_aborted(step->run,
                               floop_post_task(step->run->loop, step_callback, &options, step));
}

static floop_result on_continued(floop *loop, floop_result result, void *step)
{
    step_callback(loop, step);
    return floop_nothing();
}

static floop_result on_yield_aborted(floop *loop, floop_result reason, void *data)
{
    const struct step *step = data;
    run_log(step->run, text_of(step->op, "id"));
    text_add(&step->run->log, "!aborted");
    return floop_nothing();
}

static void op_yield(struct step *step)
{
    floop_promise *yielded = floop_yield(step->run->loop);
    run_require(step->run, floop_then(yielded, on_continued, on_yield_aborted, step) != NULL);
}

const struct op_type task_ops[] = {
    {"log", op_log, {"id"}},
    {"busy", op_busy, {"ms"}},
    {"microtask", op_microtask, {"id"}},
    {"tick", op_tick, {"id"}},
    {"timeout", op_timeout, {"id"}},
    {"interval", op_interval, {"id"}},
    {"immediate", op_immediate, {"id"}},
    {"frame", op_frame, {"id"}},
    {"idle", op_idle, {"id"}},
    {"cancel", op_cancel, {"target"}},
    {"task", op_task, {"id"}},
    {"yield", op_yield, {"id"}},
    {0},
};
