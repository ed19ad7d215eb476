/* The reference's side of the operations on promises and async functions. */
#include "reference_promise.h"

static struct promise *promises[PROMISE_SLOTS];

void reset_promises(void)
{
    for (int slot = 0; slot < PROMISE_SLOTS; slot++)
        promises[slot] = slot < DEFERRED_SLOTS ? NEW(struct promise) : NULL;
}

static struct resolution make_value(const struct op *op, const struct run *run)
{
    if (op->value == VALUE_ERROR)
        return (struct resolution){.value.error = -op->number};
    if (op->value == VALUE_FOLLOW && promises[op->source])
        return (struct resolution){.follows = promises[op->source]};
    if (op->value == VALUE_INPUT && run && run->has_input)
        return (struct resolution){.value = run->activation.input};
    return (struct resolution){.value.number = (uint32_t)op->number};
}

static void run_then(const struct reaction *reaction, struct value outcome)
{
    struct job *job = reaction->state;
    const bool on_value = job->op->kind == OP_THEN;
    const bool on_error = !on_value || job->op->flag;
    struct resolution resolution = {.value = outcome};
    if (outcome.error ? on_error : on_value) {
        struct run run = {.has_input = true};
        call_job(&run.activation, job, outcome);
        resolution = make_value(job->op, &run);
    }
    resolve(reaction->derived, resolution);
}

static void restore_outcome(const struct reaction *reaction, struct value outcome)
{
    settle(reaction->derived, outcome.error ? outcome : reaction->saved);
}

static void run_finally(const struct reaction *reaction, struct value outcome)
{
    struct job *job = reaction->state;
    call_job(&(struct run){0}.activation, job, (struct value){0});
    struct resolution returned = make_value(job->op, NULL);
    if (!returned.value.error) {
        struct promise *restored = NEW(struct promise);
        react(resolved(returned),
              (struct reaction){.fn = restore_outcome, .derived = restored, .saved = outcome});
        returned = (struct resolution){.follows = restored};
    }
    resolve(reaction->derived, returned);
}

static struct promise *attach(const struct op *op, struct promise *promise)
{
    struct promise *derived = NEW(struct promise);
    struct job *job = begin_offer(op);
    react(promise, (struct reaction){.fn = op->kind == OP_FINALLY ? run_finally : run_then,
                                     .derived = derived,
                                     .state = job});
    end_offer(job, 0);
    return derived;
}

static void return_from_async(struct run *run)
{
    resolve(run->outcome, make_value(run->activation.job->op, run));
}

static void resume_async(const struct reaction *reaction, struct value outcome)
{
    struct run *run = reaction->state;
    run->has_input = true;
    if (resume_script(&run->activation, outcome))
        return_from_async(run);
}

static struct promise *start_async(const struct op *op)
{
    struct job *job = begin_offer(op);
    struct run *run = NEW(struct run);
    run->outcome = NEW(struct promise);
    reference.depth++;
    if (call_job(&run->activation, job, (struct value){0}))
        return_from_async(run);
    reference.depth--;
    end_offer(job, 0);
    return run->outcome;
}

void run_promised_task(struct item *task)
{
    struct run run = {0};
    call_job(&run.activation, task->job, (struct value){0});
    resolve(task->promise, make_value(task->job->op, &run));
}

static struct promise *combine(const struct op *op)
{
    struct promise *members[PROMISE_SLOTS];
    int count = 0;
    for (int slot = 0; slot < PROMISE_SLOTS; slot++) {
        if (op->members & (1U << slot) && promises[slot])
            members[count++] = promises[slot];
    }
    return combine_promises(op->kind, members, count);
}

/* The promise form of an item of `kind`. */
static struct promise *wait_for(enum op_kind kind, const struct op *op)
{
    struct signal *signal = kind == OP_YIELD ? reference.context.signal : signal_in_slot(op);
    if (has_aborted(signal))
        return resolved((struct resolution){.value = reason_of(signal)});
    struct item *item = add_item(kind, op);
    item->promise = NEW(struct promise);
    if (kind == OP_LISTEN) {
        item->target = target_in_slot(op);
        item->type = event_type(op);
    }
    item->aborts_with = signal;
    bind_item(item, signal);
    return item->promise;
}

static struct promise *post_promised_task(const struct op *op)
{
    struct job *job = begin_offer(op);
    struct promise *promise = wait_for(OP_TASK, op);
    if (!promise->settled)
        end_of_items()[-1].job = job;
    end_offer(job, 0);
    return promise;
}

static struct promise *make_promise(const struct op *op, const struct run *run)
{
    switch (op->kind) {
    case OP_THEN:
    case OP_CATCH:
    case OP_FINALLY:
        return promises[op->promise] ? attach(op, promises[op->promise]) : NULL;
    case OP_ASYNC:
        return start_async(op);
    case OP_RUN_TASK:
        return post_promised_task(op);
    case OP_RESOLVED:
        return resolved(make_value(op, run));
    case OP_SLEEP:
        return wait_for(OP_TIMEOUT, op);
    case OP_NEXT_FRAME:
        return wait_for(OP_FRAME, op);
    case OP_NEXT_IDLE:
        return wait_for(OP_IDLE, op);
    case OP_NEXT_EVENT:
        return wait_for(OP_LISTEN, op);
    case OP_YIELD:
        return wait_for(OP_YIELD, op);
    default:
        return combine(op);
    }
}

static int run_until(struct promise *promise)
{
    if (reference.depth > 0)
        return FLOOP_ENESTED;
    promise->handled = true;
    run_loop(NO_TIME, promise);
    return promise->settled ? promise->outcome.error : FLOOP_EPENDING;
}

static int await_promise(struct promise *promise, struct run *run)
{
    if (!run || !run->outcome)
        return FLOOP_EAWAIT;
    react(promise, (struct reaction){.fn = resume_async, .state = run});
    return SUSPENDED;
}

int perform_reference_promise_op(const struct op *op, struct activation *activation)
{
    struct promise *promise = promises[op->promise];
    struct promise *deferred = promises[deferred_slot(op)];
    struct run *run = activation->job ? (struct run *)activation : NULL;
    const struct resolution reason = {
        .value = {.error = FLOOP_EREJECTED, .number = (uint32_t)op->number}};

    switch (op->kind) {
    case OP_DEFERRED:
        promises[deferred_slot(op)] = NEW(struct promise);
        return 0;
    case OP_RESOLVE:
    case OP_REJECT:
        if (!deferred)
            return SKIPPED;
        resolve(deferred, op->kind == OP_REJECT ? reason : make_value(op, run));
        return 0;
    case OP_DROP:
        promises[op->promise] = NULL;
        return 0;
    case OP_RUN_UNTIL:
        return promise ? run_until(promise) : SKIPPED;
    case OP_AWAIT:
        return promise ? await_promise(promise, run) : SKIPPED;
    default:
        promise = make_promise(op, run);
        if (!promise)
            return SKIPPED;
        promises[op->new_promise] = promise;
        return 0;
    }
}
