#include "library.h"

/* When a timeout signal counts as unused is open, so an orderly program holds each to its end. */
static floop_signal *held_signals[MAX_JOBS];
static size_t held_count;

static int controller_serials[CONTROLLER_SLOTS];

static void on_abort(floop *loop, void *job)
{
    struct call call = {0};
    call_job(&call.activation, job, (struct value){0});
}

static void on_priority(floop *loop, floop_signal *signal, floop_priority previous, void *job)
{
    struct call call = {0};
    call_job(&call.activation, job,
             (struct value){.number = 10 * previous + floop_signal_priority(signal)});
}

static void on_event(floop *loop, const floop_event *event, void *job)
{
    struct call call = {.input = event->detail, .has_input = true, .event = event};
    call_job(&call.activation, job, value_of(event->detail));
}

static void set_controller(int slot, floop_controller *controller)
{
    floop_controller *old = library.controllers[slot];
    library.controllers[slot] = controller;
    controller_serials[slot] = ++library.serials;
    library.signals[slot] = controller ? floop_controller_signal(controller) : NULL;
    floop_controller_release(old);
}

static void set_signal(int slot, floop_signal *signal)
{
    floop_signal *old = library.signals[slot];
    library.signals[slot] = floop_signal_retain(signal);
    if (signal && !library.program->unruly)
        held_signals[held_count++] = floop_signal_retain(signal);
    floop_signal_release(old);
}

static void set_target(int slot, floop_target *target)
{
    floop_target *old = library.targets[slot];
    library.targets[slot] = target;
    floop_target_release(old);
}

void fill_signal_slots(void)
{
    for (int slot = 0; slot < CONTROLLER_SLOTS; slot++)
        set_controller(slot, floop_controller_create(library.loop));
    for (int slot = 0; slot < TARGET_SLOTS; slot++)
        set_target(slot, floop_target_create(library.loop));
}

void empty_signal_slots(void)
{
    for (int slot = 0; slot < TARGET_SLOTS; slot++)
        set_target(slot, NULL);
    for (int slot = 0; slot < CONTROLLER_SLOTS; slot++)
        set_controller(slot, NULL);
    for (int slot = CONTROLLER_SLOTS; slot < SIGNAL_SLOTS; slot++)
        set_signal(slot, NULL);
    while (held_count > 0)
        floop_signal_release(held_signals[--held_count]);
}

static floop_signal *signal_any(const struct op *op)
{
    floop_signal *members[SIGNAL_SLOTS];
    size_t count = 0;
    for (int slot = 0; slot < SIGNAL_SLOTS; slot++) {
        if (op->members & (1U << slot) && library.signals[slot])
            members[count++] = library.signals[slot];
    }
    if (op->kind == OP_SIGNAL_ANY)
        return floop_signal_any(library.loop, members, count);
    const floop_task_signal_options options = {
        .priority = op->priority,
        .priority_source = op->priority ? NULL : signal_of(op),
    };
    return floop_task_signal_any(library.loop, members, count, &options);
}

static floop_signal *signal_timeout(const struct op *op)
{
    return op->line == NONE ? floop_signal_timeout(library.loop, op->ms)
                            : floop_timeline_signal_timeout(library.lines[op->line], op->ms);
}

static int create(const struct op *op)
{
    if (op->kind == OP_CONTROLLER) {
        floop_controller *controller = floop_controller_create(library.loop);
        if (!controller)
            return floop_last_error();
        set_controller(controller_slot(op), controller);
    } else if (op->kind == OP_TARGET) {
        floop_target *target = floop_target_create(library.loop);
        if (!target)
            return floop_last_error();
        set_target(op->target, target);
    } else {
        floop_signal *signal = op->kind == OP_SIGNAL_TIMEOUT ? signal_timeout(op) : signal_any(op);
        if (!signal)
            return floop_last_error();
        set_signal(op->new_signal, signal);
    }
    return 0;
}

static int add_listener(const struct op *op)
{
    const floop_listen_options options = {.once = op->flag, .signal = signal_of(op)};
    struct job *job = begin_offer(op);
    if (op->kind == OP_ON_ABORT)
        return keep_id(job, floop_on_abort(options.signal, on_abort, job));
    if (op->kind == OP_ON_PRIORITY)
        return keep_id(job, floop_on_priority_change(options.signal, on_priority, job));
    note_bound(job, op);
    return keep_id(
        job, floop_listen(library.targets[op->target], event_type(op), on_event, &options, job));
}

void note_bound(struct job *job, const struct op *op)
{
    if (op->signal != NONE && op->signal < CONTROLLER_SLOTS)
        job->controller = controller_serials[op->signal];
}

static int bind_id(const struct op *op, floop_id id)
{
    const bool has_aborted = floop_signal_aborted(signal_of(op));
    const int status = floop_bind(library.loop, id, signal_of(op));
    struct job *job = job_with_id(id);
    if (status < 0 || !job)
        return status;
    job->is_bound = true;
    if (!has_aborted)
        note_bound(job, op);
    return status;
}

/* However large the abort is, nothing that is bound may run once it has returned. */
static int abort_controller(const struct op *op, floop_controller *controller)
{
    const int serial = controller_serials[controller_slot(op)];
    const bool is_first = controller && !floop_signal_aborted(library.signals[controller_slot(op)]);
    const int status =
        op->flag ? floop_abort_with(controller, floop_number(op->number)) : floop_abort(controller);
    for (struct job *job = next_job(NULL); job && is_first && status == 0; job = next_job(job))
        job->cancelled |= job->controller == serial;
    return status;
}

int perform_signal_op(const struct op *op, struct activation *activation)
{
    floop_controller *controller = library.controllers[controller_slot(op)];
    const floop_id id = id_of(op, activation);
    const struct call *call = call_of(activation);

    switch (op->kind) {
    case OP_ABORT:
        return abort_controller(op, controller);
    case OP_SET_PRIORITY:
        return op->priority ? floop_set_priority(controller, op->priority) : SKIPPED;
    case OP_BIND:
        return id && signal_of(op) ? bind_id(op, id) : SKIPPED;
    case OP_PRIORITY:
        return signal_of(op) ? (int)floop_signal_priority(signal_of(op)) : SKIPPED;
    case OP_ON_ABORT:
    case OP_ON_PRIORITY:
        return signal_of(op) ? add_listener(op) : SKIPPED;
    case OP_LISTEN:
        return add_listener(op);
    case OP_EMIT:
        return floop_dispatch_event(library.targets[op->target], event_type(op),
                                    floop_number(op->number));
    case OP_STOP_EVENT:
        if (!call || !call->event)
            return SKIPPED;
        floop_stop_immediate_propagation(call->event);
        return 0;
    default:
        return create(op);
    }
}
