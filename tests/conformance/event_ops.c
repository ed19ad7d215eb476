/* Ops on the event target, and on controllers and their signals. */
#include "ops.h"

void prepare_events(struct run *run)
{
    static const char *const names[] = {"c0", "c1", "c2", NULL};
    run->target = floop_target_create(run->loop);
    run_require(run, run->target != NULL);
    for (const char *const *name = names; *name; name++) {
        floop_controller *controller = floop_controller_create(run->loop);
        run_require(run, controller != NULL);
        run_bind(run, (struct binding){
                          .kind = NAME_SIGNAL,
                          .name = *name,
                          .controller = controller,
                          .signal = floop_signal_retain(floop_controller_signal(controller)),
                      });
    }
}

static floop_controller *step_controller(const struct step *step)
{
    return run_need(step->run, NAME_SIGNAL, text_of(step->op, "signal"))->controller;
}

static void op_set_priority(struct step *step)
{
    const floop_priority priority = priority_named(text_of(step->op, "priority"));
    run_require(step->run, floop_set_priority(step_controller(step), priority) == 0);
}

static void op_abort(struct step *step)
{
    run_require(step->run, floop_abort(step_controller(step)) == 0);
}

static void op_any_signal(struct step *step)
{
    const json_t *names = json_object_get(step->op, "of");
    const size_t count = json_array_size(names);
    floop_signal *signals[MAX_COMBINED];
    for (size_t i = 0; i < count; i++)
        signals[i] =
            run_need(step->run, NAME_SIGNAL, json_string_value(json_array_get(names, i)))->signal;

    floop_signal *any = floop_signal_retain(floop_signal_any(step->run->loop, signals, count));
    run_require(step->run, any != NULL);
    run_bind(step->run,
             (struct binding){.kind = NAME_SIGNAL, .name = text_of(step->op, "as"), .signal = any});
}

static void op_on_abort(struct step *step)
{
    run_require_unless_aborted(step->run, floop_on_abort(step_signal(step), step_callback, step));
}

static void on_event(floop *loop, const floop_event *event, void *data)
{
    const struct step *step = data;
    step_callback(loop, data);
    if (flag_of(step->op, "stop"))
        floop_stop_immediate_propagation(event);
}

static void op_listen(struct step *step)
{
    const floop_listen_options options = {
        .once = flag_of(step->op, "once"),
        .signal = step_signal(step),
    };
    const floop_id id =
        floop_listen(step->run->target, text_of(step->op, "type"), on_event, &options, step);
    run_require_unless_aborted(step->run, id);
    run_bind(step->run,
             (struct binding){.kind = NAME_LISTENER, .name = text_of(step->op, "id"), .id = id});
}

static void op_unlisten(struct step *step)
{
    const struct binding *target = run_find(step->run, NAME_LISTENER, text_of(step->op, "target"));
    if (target)
        floop_cancel(step->run->loop, target->id);
}

static void op_dispatch(struct step *step)
{
    const char *type = text_of(step->op, "type");
    run_require(step->run, floop_dispatch_event(step->run->target, type, floop_nothing()) == 0);
}

const struct op_type event_ops[] = {
    {"set_priority", op_set_priority, {"signal", "priority"}},
    {"abort", op_abort, {"signal"}},
    {"any_signal", op_any_signal, {"of", "as"}},
    {"on_abort", op_on_abort, {"id", "signal"}},
    {"listen", op_listen, {"id", "type"}},
    {"unlisten", op_unlisten, {"target"}},
    {"dispatch", op_dispatch, {"type"}},
    {0},
};
