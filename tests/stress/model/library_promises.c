#include <math.h>
#include <stdlib.h>

#include "library.h"
#include "world.h"

static struct value shallow_value_of(floop_result result)
{
    struct value value = {.error = result.error};
    require(!result.error == !result.message, "errors have a message, and values none");
    switch (result.type) {
    case FLOOP_NUMBER:
        value.number = (uint32_t)llround(result.number);
        break;
    case FLOOP_BYTES:
        value.number = (uint32_t)strtoul(result.bytes, NULL, 10);
        break;
    case FLOOP_POINTER: {
        const struct job *job = result.pointer;
        require(job->releases == 0, "a pointer is not handed out after its release");
        value.number = (uint32_t)job->op->number;
        break;
    }
    case FLOOP_LIST:
        value.length = (uint32_t)result.size;
        break;
    default:
        require(result.type == FLOOP_NOTHING, "no promise settles with a promise");
    }
    return value;
}

struct value value_of(floop_result result)
{
    struct value value = shallow_value_of(result);
    value.length = 0;
    for (size_t at = 0; result.type == FLOOP_LIST && at < result.size; at++)
        value = fold_value(value, shallow_value_of(result.items[at]));
    return value;
}

static void release_when_unreachable(void *job)
{
    call_release(&(struct activation){0}, job, false);
}

floop_result make_pointer(const struct op *op)
{
    struct job *job = new_pointer_job(op);
    const floop_result pointer = floop_pointer(job, release_when_unreachable);
    end_offer(job, 0);
    return pointer;
}

/* The forms for a binding, which holds all that it touches. */
static floop_result follow(floop_promise *promise, bool as_holder)
{
    return as_holder ? floop_follow_and_release(floop_promise_retain(promise))
                     : floop_follow(promise);
}

static floop_result pass_on(floop_result input, bool as_holder)
{
    return as_holder ? floop_result_hand_over(floop_result_retain(input)) : input;
}

static floop_result make_value(const struct op *op, const struct call *call)
{
    char text[16];
    switch (op->value) {
    case VALUE_TEXT:
        snprintf(text, sizeof text, "%d", op->number);
        return floop_text(text);
    case VALUE_POINTER:
        return make_pointer(op);
    case VALUE_ERROR:
        return floop_error(-op->number, "error %d", op->number);
    case VALUE_FOLLOW:
        if (library.promises[op->source])
            return follow(library.promises[op->source], op->number % 2);
        break;
    case VALUE_INPUT:
        if (call && call->has_input)
            return pass_on(call->input, op->number % 2);
        break;
    default:
        break;
    }
    return floop_number(op->number);
}

static floop_result on_settled(floop *loop, floop_result result, void *data)
{
    struct job *job = data;
    struct call call = {.input = result, .has_input = job->op->kind != OP_FINALLY};
    require_empty_stack();
    call_job(&call.activation, job, call.has_input ? value_of(result) : (struct value){0});
    return make_value(job->op, &call);
}

static floop_result run_async(floop *loop, void *data)
{
    struct job *job = data;
    struct call call = {0};
    call_job(&call.activation, job, (struct value){0});
    return make_value(job->op, &call);
}

static floop_result run_task(floop *loop, void *job)
{
    require_empty_stack();
    world_check_callback(loop);
    return run_async(loop, job);
}

static void set_promise(int slot, floop_promise *held)
{
    floop_promise *old = library.promises[slot];
    library.promises[slot] = held;
    floop_promise_release(old);
}

void fill_promise_slots(void)
{
    for (int slot = 0; slot < DEFERRED_SLOTS; slot++)
        set_promise(slot, floop_promise_create(library.loop));
}

void empty_promise_slots(void)
{
    for (int slot = 0; slot < PROMISE_SLOTS; slot++)
        set_promise(slot, NULL);
}

int keep_promise(const struct op *op, floop_promise *borrowed)
{
    if (!borrowed)
        return floop_last_error();
    set_promise(op->new_promise, floop_promise_retain(borrowed));
    return 0;
}

static floop_promise *attach(const struct op *op, struct job *job)
{
    floop_promise *promise = library.promises[op->promise];
    const floop_task_options options = task_options_of(op);
    switch (op->kind) {
    case OP_RUN_TASK:
        note_bound(job, op);
        return floop_run_task(library.loop, run_task, &options, job);
    case OP_THEN:
        return floop_then_named(promise, "f", "f", on_settled, op->flag ? on_settled : NULL, job);
    case OP_CATCH:
        return floop_catch(promise, on_settled, job);
    case OP_FINALLY:
        return floop_finally(promise, on_settled, job);
    default:
        return floop_async(library.loop, run_async, job);
    }
}

static int offer_callback(const struct op *op)
{
    struct job *job = begin_offer(op);
    floop_promise *derived = attach(op, job);
    if (!derived)
        return end_offer(job, floop_last_error());
    end_offer(job, 0);
    if (op->release != NONE)
        job->wants_release = floop_promise_on_release(derived, release_when_unreachable) == 0;
    return keep_promise(op, derived);
}

static floop_promise *combine(floop *loop, const struct op *op)
{
    floop_promise *members[PROMISE_SLOTS];
    size_t count = 0;
    for (int slot = 0; slot < PROMISE_SLOTS; slot++) {
        if (op->members & (1U << slot) && library.promises[slot])
            members[count++] = library.promises[slot];
    }
    switch (op->kind) {
    case OP_ALL:
        return floop_all(loop, members, count);
    case OP_ALL_SETTLED:
        return floop_all_settled(loop, members, count);
    case OP_RACE:
        return floop_race(loop, members, count);
    default:
        return floop_any(loop, members, count);
    }
}

static floop_promise *make_promise(floop *loop, const struct op *op, const struct call *call)
{
    switch (op->kind) {
    case OP_RESOLVED:
        return floop_resolved(loop, make_value(op, call));
    case OP_SLEEP:
        if (op->line != NONE)
            return floop_timeline_sleep(library.lines[op->line], op->ms, signal_of(op));
        return floop_sleep(loop, op->ms, signal_of(op));
    case OP_NEXT_FRAME:
        return floop_next_frame(loop, signal_of(op));
    case OP_NEXT_IDLE:
        return floop_next_idle(loop, op->ms, signal_of(op));
    case OP_NEXT_EVENT:
        return floop_next_event(library.targets[op->target], event_type(op), signal_of(op));
    case OP_YIELD:
        return floop_yield(loop);
    default:
        return combine(loop, op);
    }
}

static int await_promise(floop_promise *promise, struct call *call)
{
    const floop_result result = floop_await(promise);
    if (!call || call->activation.job->op->kind != OP_ASYNC) {
        require(result.error < 0, "await fails outside an async function's own code");
        return result.error;
    }
    if (is_destroying())
        check_unwinding(call->activation.job);
    call->input = result;
    call->has_input = true;
    note_resumed(&call->activation, value_of(result));
    return 0;
}

static int create_deferred(const struct op *op)
{
    floop_promise *promise = floop_promise_create(library.loop);
    if (!promise)
        return floop_last_error();
    set_promise(deferred_slot(op), promise);
    return 0;
}

int perform_promise_op(const struct op *op, struct activation *activation)
{
    floop_promise *promise = library.promises[op->promise];
    floop_promise *deferred = library.promises[deferred_slot(op)];
    struct call *call = call_of(activation);

    switch (op->kind) {
    case OP_DEFERRED:
        return create_deferred(op);
    case OP_RESOLVE:
        return deferred ? floop_resolve(deferred, make_value(op, call)) : SKIPPED;
    case OP_REJECT:
        return deferred ? floop_reject(deferred, floop_number(op->number)) : SKIPPED;
    case OP_THEN:
    case OP_CATCH:
    case OP_FINALLY:
        return promise ? offer_callback(op) : SKIPPED;
    case OP_ASYNC:
    case OP_RUN_TASK:
        return offer_callback(op);
    case OP_DROP:
        set_promise(op->promise, NULL);
        return 0;
    case OP_RUN_UNTIL:
        return promise ? value_of(floop_run_until(promise)).error : SKIPPED;
    case OP_AWAIT:
        return promise ? await_promise(promise, call) : SKIPPED;
    default:
        return keep_promise(op, make_promise(library.loop, op, call));
    }
}
