/* The reference's abort signals and event targets, after the DOM standard. */
#include <string.h>

#include "reference_signal.h"

struct binding {
    struct item *item;
    struct binding *next;
};

struct source {
    const struct signal *signal;
    struct source *next;
};

struct target {
    char unused;
};

static struct signal *signals[SIGNAL_SLOTS];
static struct target *targets[TARGET_SLOTS];
static struct signal *all_signals, **last_signal;

static struct signal *new_signal(void)
{
    struct signal *signal = NEW(struct signal);
    signal->priority = FLOOP_PRIORITY_USER_VISIBLE;
    signal->causes = 1;
    signal->last_binding = &signal->bindings;
    *last_signal = signal;
    last_signal = &signal->next;
    return signal;
}

static struct signal *new_controller(void)
{
    struct signal *signal = new_signal();
    signal->leader = signal;
    return signal;
}

void reset_signals(void)
{
    all_signals = NULL;
    last_signal = &all_signals;
    for (int slot = 0; slot < SIGNAL_SLOTS; slot++)
        signals[slot] = slot < CONTROLLER_SLOTS ? new_controller() : NULL;
    for (int slot = 0; slot < TARGET_SLOTS; slot++)
        targets[slot] = NEW(struct target);
}

struct signal *signal_in_slot(const struct op *op)
{
    return op->signal == NONE ? NULL : signals[op->signal];
}

struct target *target_in_slot(const struct op *op)
{
    return targets[op->target];
}

bool has_aborted(const struct signal *signal)
{
    return signal && signal->reason.error;
}

struct value reason_of(const struct signal *signal)
{
    return signal->reason;
}

void settle_wait(struct item *item, struct value outcome)
{
    settle(item->promise, has_aborted(item->aborts_with) ? item->aborts_with->reason : outcome);
}

void abort_item(struct item *item)
{
    const bool runs_for_promise = item->running && item->job && item->promise;
    if ((cancel_item(item) || runs_for_promise) && item->promise && !has_settled(item->promise))
        settle_wait(item, (struct value){.error = FLOOP_EABORTED});
}

/* A listener may be called again from inside itself. */
void call_listener(struct item *item, struct run *run, struct value input)
{
    item->running++;
    reference.depth++;
    call_job(&run->activation, item->job, input);
    reference.depth--;
    if (--item->running == 0 && !item->live)
        release_data(item->job);
}

void bind_item(struct item *item, struct signal *signal)
{
    if (has_aborted(signal)) {
        abort_item(item);
    } else if (signal) {
        struct binding *binding = NEW(struct binding);
        binding->item = item;
        *signal->last_binding = binding;
        signal->last_binding = &binding->next;
    }
}

static bool depends_on(const struct signal *dependent, const struct signal *source)
{
    for (const struct source *at = dependent->sources; at; at = at->next) {
        if (at->signal == source)
            return true;
    }
    return false;
}

static void run_abort_steps(struct signal *signal)
{
    for (const struct binding *binding = signal->bindings; binding; binding = binding->next)
        abort_item(binding->item);
    signal->announced = true;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->live && item->signal == signal) {
            item->live = false;
            call_listener(item, &(struct run){0}, (struct value){0});
        }
    }
}

void abort_signal(struct signal *signal, struct value reason)
{
    if (has_aborted(signal))
        return;
    struct signal *aborted[MAX_OPS * MAX_FUEL] = {signal};
    int count = 1;
    signal->reason = reason;
    for (struct signal *other = all_signals; other; other = other->next) {
        if (!has_aborted(other) && depends_on(other, signal)) {
            other->reason = reason;
            aborted[count++] = other;
        }
    }
    for (int at = 0; at < count; at++)
        run_abort_steps(aborted[at]);
}

static void add_source(struct signal *signal, const struct signal *source)
{
    if (source->causes == 0 || depends_on(signal, source))
        return;
    signal->causes++;
    struct source *link = NEW(struct source);
    *link = (struct source){source, signal->sources};
    signal->sources = link;
}

static struct signal *signal_any(const struct op *op)
{
    struct signal *signal = new_signal();
    signal->dependent = true;
    signal->causes = 0;
    for (int slot = 0; slot < SIGNAL_SLOTS && !has_aborted(signal); slot++) {
        const struct signal *member = signals[slot];
        if (!member || !(op->members & (1U << slot)))
            continue;
        signal->reason = member->reason;
        signal->announced = has_aborted(member);
        if (!member->dependent)
            add_source(signal, member);
        for (const struct source *at = member->sources; at; at = at->next)
            add_source(signal, at->signal);
    }
    return signal;
}

static int add_listener(const struct op *op)
{
    struct signal *signal = signal_in_slot(op);
    if (op->kind == OP_ON_ABORT ? signal->announced : has_aborted(signal))
        return end_offer(begin_offer(op), FLOOP_EABORTED);
    struct item *item = add_callback(op);
    if (op->kind == OP_ON_ABORT) {
        item->signal = signal;
        return 0;
    }
    item->target = target_in_slot(op);
    item->type = event_type(op);
    bind_item(item, signal);
    return 0;
}

static void emit(const struct op *op)
{
    const struct target *target = target_in_slot(op);
    const struct value detail = {.number = (uint32_t)op->number};
    const struct item *end = end_of_items();
    bool stopped = false;
    for (struct item *item = reference.items; item < end && !stopped; item++) {
        if (!item->live || item->target != target || strcmp(item->type, event_type(op)) != 0)
            continue;
        item->live = item->job && !item->job->op->flag;
        if (item->job)
            call_listener(item, &(struct run){.has_input = true, .stops_event = &stopped}, detail);
        else
            settle_wait(item, detail);
    }
}

static void replace_target(int slot)
{
    const struct target *old = targets[slot];
    targets[slot] = NEW(struct target);
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->target == old)
            abort_item(item);
    }
}

/* Listeners that can no longer be called end. */
static void lose_cause(struct signal *signal)
{
    if (--signal->causes > 0 || has_aborted(signal))
        return;
    for (struct item *item = reference.items; item < end_of_items(); item++) {
        if (item->signal == signal)
            cancel_item(item);
    }
}

void abandon_signal(struct signal *signal)
{
    lose_cause(signal);
    for (struct signal *other = all_signals; other; other = other->next) {
        if (depends_on(other, signal))
            lose_cause(other);
    }
}

static void replace_controller(int slot)
{
    struct signal *old = signals[slot];
    signals[slot] = new_controller();
    abandon_signal(old);
    end_priority_listeners(old);
}

static int bind_id(struct item *item, struct signal *signal)
{
    if (!item->live)
        return FLOOP_ESTALE;
    bind_item(item, signal);
    return 0;
}

int perform_reference_signal_op(const struct op *op, struct activation *activation)
{
    struct signal *controlled = signals[controller_slot(op)];
    struct item *item = item_in_slot(op, activation);
    const struct run *run = activation->job ? (struct run *)activation : NULL;

    switch (op->kind) {
    case OP_CONTROLLER:
        replace_controller(controller_slot(op));
        return 0;
    case OP_SIGNAL_TIMEOUT:
        signals[op->new_signal] = add_item(op->kind, op)->expires = new_signal();
        return 0;
    case OP_SIGNAL_ANY:
        signals[op->new_signal] = signal_any(op);
        return 0;
    case OP_TASK_SIGNAL:
        signals[op->new_signal] = give_priority(signal_any(op), op->priority, signal_in_slot(op));
        return 0;
    case OP_ABORT:
        abort_signal(controlled,
                     (struct value){.error = FLOOP_EABORTED, .number = op->flag ? op->number : 0});
        return 0;
    case OP_SET_PRIORITY:
        return op->priority ? set_priority(controlled, op->priority) : SKIPPED;
    case OP_PRIORITY:
        return signal_in_slot(op) ? (int)signal_in_slot(op)->priority : SKIPPED;
    case OP_ON_PRIORITY:
        if (!signal_in_slot(op))
            return SKIPPED;
        add_callback(op)->hears = signal_in_slot(op);
        return 0;
    case OP_BIND:
        return item && signal_in_slot(op) ? bind_id(item, signal_in_slot(op)) : SKIPPED;
    case OP_ON_ABORT:
        return signal_in_slot(op) ? add_listener(op) : SKIPPED;
    case OP_LISTEN:
        return add_listener(op);
    case OP_TARGET:
        replace_target(op->target);
        return 0;
    case OP_EMIT:
        emit(op);
        return 0;
    default:
        if (!run || !run->stops_event)
            return SKIPPED;
        *run->stops_event = true;
        return 0;
    }
}
