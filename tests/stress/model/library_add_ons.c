/* The library's side of what an add-on or a binding makes: ids, inputs and coroutines. */
#include <frameloop/extend.h>

#include "library.h"

/* A source of input, which lasts as long as its one listener. */
struct device {
    struct job *listener;
    floop_id input;
    int arrived, gathered; /* events that have not been delivered */
};

static struct device devices[MAX_JOBS];
static int device_count;
static int last_unwound;

void reset_add_ons(void)
{
    device_count = 0;
    last_unwound = INT_MAX;
}

static void on_invoked(floop *loop, void *job)
{
    call_job(&(struct call){0}.activation, job, (struct value){0});
}

static double gather(floop *loop, void *self)
{
    struct device *device = self;
    require(device->input != 0, "an input that was removed is not asked");
    device->gathered += device->arrived;
    device->arrived = 0;
    return device->gathered > 0 ? 0 : -1;
}

static bool deliver(floop *loop, void *self)
{
    struct device *device = self;
    require(device->input != 0, "an input that was removed is not asked");
    if (device->gathered == 0)
        return false;
    device->gathered--;
    floop_invoke(loop, device->listener->id, on_invoked, device->listener);
    return true;
}

static void on_ended(floop *loop, void *self)
{
    struct device *device = self;
    note_ended(device->listener);
    floop_cancel(loop, device->input);
    *device = (struct device){0};
}

static int register_listener(floop *loop, const struct op *op)
{
    struct device *device = &devices[device_count++];
    struct job *job = begin_offer(op);
    *device = (struct device){.listener = job};
    const floop_registration listener = {
        .name = "listener", .data = job, .ended = on_ended, .self = device};
    const floop_input input = {
        .name = "device", .gather = gather, .deliver = deliver, .self = device};

    const int status = keep_id(job, floop_register(loop, &listener));
    if (job->refused)
        return status;
    floop_keep_alive(loop, job->id, false);
    if (op->kind == OP_INPUT) {
        device->input = floop_add_input(loop, &input);
        device->arrived = post_count(op);
    }
    return status;
}

void check_unwinding(const struct job *job)
{
    require(job->number <= last_unwound, "destroy unwinds the newest first");
    last_unwound = job->number;
}

static void unwind(void *data)
{
    struct job *job = data;
    require(is_destroying(), "only destroy unwinds a coroutine");
    require(!job->cancelled && job->runs++ == 0, "a coroutine unwinds once, unless cancelled");
    check_unwinding(job);
}

static int register_coroutine(floop *loop, const struct op *op)
{
    struct job *job = begin_offer(op);
    job->id = floop_register_coroutine(loop, unwind, job);
    if (!job->id)
        return end_offer(job, floop_last_error());
    library.ids[op->id] = job->id;
    return end_offer(job, 0);
}

void check_that_add_ons_have_ended(void)
{
    for (struct job *job = next_job(NULL); job; job = next_job(job)) {
        const enum op_kind kind = job->op->kind;
        if (job->id && (kind == OP_REGISTER || kind == OP_INPUT))
            require(job->has_ended, "an add-on hears of the end of each id");
        if (job->id && kind == OP_COROUTINE && !job->is_bound)
            require(job->runs > 0 || job->cancelled, "destroy unwinds each coroutine");
    }
}

static int invoke(floop *loop, struct job *job)
{
    if (!job || job->op->kind != OP_REGISTER || is_destroying())
        return SKIPPED;
    return floop_invoke(loop, job->id, on_invoked, job);
}

int perform_add_on_op(const struct op *op, struct activation *activation)
{
    switch (op->kind) {
    case OP_INVOKE:
        return invoke(library.loop, job_with_id(id_of(op, activation)));
    case OP_COROUTINE:
        return register_coroutine(library.loop, op);
    default:
        return register_listener(library.loop, op);
    }
}
