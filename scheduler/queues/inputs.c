#include "scheduler/queues/inputs.h"

#include "scheduler/core/clock.h"
#include "scheduler/core/guard.h"
#include "scheduler/core/timing.h"
#include "scheduler/inspect/blame.h"
#include "scheduler/inspect/tracing.h"
#include "scheduler/records/callbacks.h"

struct input {
    floop_input source;
    bool waiting;
};

void inputs_init(floop *loop)
{
    loop->inputs.gather_at = NEVER;
}

void inputs_free(floop *loop)
{
    free(loop->inputs.ids);
}

/* An input's functions may cancel any input, so each is looked up by its id when it is needed. */
static struct input *find_input(const floop *loop, floop_id id)
{
    const struct callback found = callback_find(loop, id);
    return found.record && !callback_is_doomed(found) ? found.record->extras->self : NULL;
}

static void free_input(floop *loop, void *self)
{
    (void)loop;
    free(self);
}

floop_id floop_add_input(floop *loop, const floop_input *input)
{
    if (guard_schedule(loop, input && input->gather && input->deliver, __func__) ||
        floop_check_reserved(input->reserved, sizeof input->reserved, __func__))
        return 0;
    struct inputs *inputs = &loop->inputs;
    floop_id *ids = realloc(inputs->ids, (inputs->count + 1) * sizeof *ids);
    if (ids)
        inputs->ids = ids;
    struct input *added = ids ? malloc(sizeof *added) : NULL;
    if (!added) {
        fail_no_memory(__func__);
        return 0;
    }
    *added = (struct input){.source = *input};
    const floop_id id = floop_register(
        loop, &(floop_registration){
                  .name = input->name, .data = input->self, .ended = free_input, .self = added});
    if (!id) {
        free(added);
        return 0;
    }
    floop_keep_alive(loop, id, false);
    inputs->ids[inputs->count++] = id;
    inputs->gather_at = 0;
    return id;
}

static void forget_cancelled(floop *loop)
{
    struct inputs *inputs = &loop->inputs;
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (find_input(loop, inputs->ids[i]))
            inputs->ids[kept++] = inputs->ids[i];
    }
    inputs->count = kept;
}

static void let_go_of_data(floop *loop, void *input)
{
    callback_return(loop, *(const struct callback *)input);
}

/* Marks an input as running. If it then cancels itself, its data lasts until let_go_of_data. */
static struct callback hold_data(floop *loop, floop_id id)
{
    const struct callback input = callback_at(loop, id);
    input.record->running = true;
    return input;
}

static void gather_from(floop *loop, floop_id id)
{
    struct input *input = find_input(loop, id);
    if (!input)
        return;
    struct callback held = hold_data(loop, id);
    void *cleanup = cleanup_push(loop, let_go_of_data, &held);
    const char *name = record_name(held.record);
    const nanos began = loop_time(loop);
    tracing_begin(loop, name);
    guard_begin_hook(loop);
    const double wait_ms = input->source.gather(loop, input->source.self);
    guard_end_hook(loop);
    tracing_end(loop);
    cleanup_finish(loop, let_go_of_data, cleanup);
    timing_check_own_work(loop, name, began);
    /* The source, or a report hook, may have cancelled it. */
    if (!find_input(loop, id))
        return;
    if (wait_ms == 0)
        input->waiting = loop->inputs.waiting = true;
    else if (wait_ms > 0)
        loop->inputs.gather_at =
            nanos_min(loop->inputs.gather_at, loop->timing.now + nanos_from_ms(wait_ms));
}

void inputs_gather(floop *loop)
{
    struct inputs *inputs = &loop->inputs;
    inputs->gather_at = NEVER;
    if (inputs->count == 0)
        return;
    forget_cancelled(loop);
    if (loop_phase(loop) == PHASE_FRAME)
        blame_begin_frame_input(loop);
    for (size_t i = 0; i < inputs->count; i++)
        gather_from(loop, inputs->ids[i]);
}

void inputs_gather_soon(floop *loop)
{
    if (loop->inputs.count > 0)
        loop->inputs.gather_at = 0;
}

bool inputs_deliver(floop *loop)
{
    struct inputs *inputs = &loop->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        struct input *input = find_input(loop, inputs->ids[i]);
        if (!input || !input->waiting)
            continue;
        struct callback held = hold_data(loop, inputs->ids[i]);
        void *cleanup = cleanup_push(loop, let_go_of_data, &held);
        const bool delivered = input->source.deliver(loop, input->source.self);
        cleanup_pop(loop, cleanup);
        if (callback_return(loop, held))
            input->waiting = delivered;
        if (delivered)
            return true;
    }
    inputs->waiting = false;
    return false;
}
