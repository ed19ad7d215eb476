/* The reference's items, and the operations on the scheduler. */
#include "reference.h"

#include <stdalign.h>
#include <string.h>

enum {
    MAX_BRACKETS = 32
};

struct reference reference;

static floop_id ids[ID_SLOTS];
static int brackets;
static alignas(max_align_t) char arena[4 << 20];
static size_t arena_used;

void *reference_new(size_t size)
{
    void *memory = &arena[arena_used];
    arena_used += (size + alignof(max_align_t)) & ~(alignof(max_align_t) - 1);
    require(arena_used <= sizeof arena, "the reference has room");
    return memset(memory, 0, size);
}

static floop_id id_of_item(const struct item *item)
{
    return (floop_id)(item - reference.items) + 1;
}

struct item *item_in_slot(const struct op *op, const struct activation *activation)
{
    const floop_id own = activation->job ? activation->job->id : 0;
    const floop_id id = op->id == OWN_ID ? own : ids[op->id];
    return id ? &reference.items[id - 1] : NULL;
}

struct item *add_item(enum op_kind kind, const struct op *op)
{
    require(reference.item_count < MAX_OBJECTS, "the reference has room");
    struct item *item = &reference.items[reference.item_count++];
    *item = (struct item){.kind = kind, .live = true, .keeps_alive = true, .due = NO_TIME};
    item->age = ++reference.tickets;

    switch (kind) {
    case OP_TIMEOUT:
    case OP_INTERVAL:
        item->line = line_in_slot(op->line);
        set_clamped_timer(item, op->ms);
        return item;
    case OP_SIGNAL_TIMEOUT:
        item->line = line_in_slot(op->line);
        set_timer(item, op->ms * MS);
        return item;
    case OP_TASK:
        item->context = (struct context){op->priority, signal_in_slot(op)};
        if (op->ms == 0)
            break;
        set_timer(item, op->ms * MS);
        return item;
    case OP_YIELD:
        item->context = reference.context;
        break;
    case OP_SEND:
        return item;
    case OP_IDLE:
        note_idle_request();
        if (op->ms > 0)
            set_timer(item, op->ms * MS);
        break;
    case OP_FRAME:
        note_frame_request();
        break;
    case OP_LISTEN:
    case OP_ON_ABORT:
    case OP_ON_PRIORITY:
    case OP_REGISTER:
    case OP_COROUTINE:
        item->keeps_alive = false;
        break;
    default:
        break;
    }
    item->joined = ++reference.tickets;
    return item;
}

struct item *add_callback(const struct op *op)
{
    struct item *item = add_item(op->kind, op);
    item->job = begin_offer(op);
    item->job->id = ids[op->id] = id_of_item(item);
    end_offer(item->job, 0);
    return item;
}

void release_data(struct job *job)
{
    if (!job || job->op->release == NONE)
        return;
    /* The data of the first goes with its promise, and the second is given no release function. */
    if (job->op->kind == OP_RUN_TASK || job->op->kind == OP_COROUTINE)
        return;
    reference.depth++;
    call_release(&(struct activation){0}, job, true);
    reference.depth--;
}

bool cancel_item(struct item *item)
{
    const bool repeats = item->kind == OP_INTERVAL || item->kind == OP_LISTEN ||
                         item->kind == OP_ON_PRIORITY || item->kind == OP_REGISTER ||
                         item->due != NO_TIME;
    item->cancelled = true;
    if (!item->live || (item->running && !repeats))
        return false;
    withdraw_timer(item);
    reference.closing_a_sender |= item->kind == OP_SEND;
    item->live = false;
    if (item->kind == OP_REGISTER)
        note_ended(item->job);
    if (!item->running)
        release_data(item->job);
    while (item->posts && *item->posts)
        release_data(*item->posts++);
    return true;
}

static int keep_alive(struct item *item, bool keep)
{
    item->keeps_alive = keep;
    return item->live ? 0 : FLOOP_ESTALE;
}

static void send_posts(const struct op *op)
{
    struct item *sender = add_item(OP_SEND, op);
    ids[op->id] = id_of_item(sender);
    sender->posts = reference_new((post_count(op) + 1) * sizeof(struct job *));
    for (int post = 0; post < post_count(op); post++) {
        sender->posts[post] = begin_offer(op);
        sender->posts[post]->id = id_of_item(sender);
        end_offer(sender->posts[post], 0);
    }
}

static void run_microtask(void *job)
{
    call_job(&(struct run){0}.activation, job, (struct value){0});
    release_data(job);
}

static int call_foreign(const struct op *op)
{
    struct job *job = begin_offer(op);
    if (brackets == MAX_BRACKETS)
        return end_offer(job, FLOOP_ELIMIT);
    brackets++;
    reference.depth++;
    call_job(&(struct run){0}.activation, job, (struct value){0});
    end_offer(job, 0);
    reference.depth--;
    brackets--;
    if (reference.depth == 0) {
        reference.running = reference.is_outside_turn = true;
        checkpoint();
        reference.running = reference.is_outside_turn = reference.stopped = false;
    }
    return 0;
}

static int save_options(void)
{
    const struct context context = reference.saved_context = reference.context;
    const floop_priority of_signal = priority_of((struct context){.signal = context.signal});
    return fold_options(context.priority, context.signal ? of_signal : FLOOP_PRIORITY_DEFAULT,
                        has_aborted(context.signal));
}

static int call_as_task(const struct op *op)
{
    const struct context outer = reference.context;
    struct job *job = begin_offer(op);
    reference.context =
        op->flag ? reference.saved_context : (struct context){op->priority, signal_in_slot(op)};
    reference.depth++;
    call_job(&(struct run){0}.activation, job, (struct value){0});
    reference.depth--;
    reference.context = outer;
    return end_offer(job, 0);
}

static int perform_run(const struct op *op)
{
    if (op->kind == OP_FRAME_TICK && !reference.program->host_has_clock)
        return SKIPPED;
    if (reference.depth > 0)
        return FLOOP_ENESTED;
    switch (op->kind) {
    case OP_RUN:
        return run_loop(NO_TIME, NULL);
    case OP_RUN_FOR:
        return run_loop(reference.now + op->ms * MS, NULL);
    case OP_DISPATCH:
        return dispatch_loop(op->flag ? NO_TIME : reference.now + op->ms * MS);
    case OP_FRAME_TICK:
        return tick_frame();
    default:
        end_trace();
        return DESTROYED;
    }
}

static int post_task(const struct op *op)
{
    if (has_aborted(signal_in_slot(op)))
        return end_offer(begin_offer(op), FLOOP_EABORTED);
    bind_item(add_callback(op), signal_in_slot(op));
    return 0;
}

static int perform_loop_op(const struct op *op, struct activation *activation)
{
    struct item *item = item_in_slot(op, activation);
    switch (op->kind) {
    case OP_TASK:
        return post_task(op);
    case OP_TICK:
    case OP_MICROTASK: {
        struct job *job = begin_offer(op);
        queue_microtask(op->kind == OP_TICK ? TICKS : MICROTASKS, run_microtask, job,
                        reference.context);
        return end_offer(job, 0);
    }
    case OP_SEND:
        send_posts(op);
        return 0;
    case OP_CANCEL:
        return item ? cancel_item(item) : SKIPPED;
    case OP_RESTART:
        return item ? restart_timer(item, op->ms) : SKIPPED;
    case OP_KEEP_ALIVE:
        return item && !is_listener(id_of_item(item)) ? keep_alive(item, op->flag) : SKIPPED;
    case OP_ADVANCE:
        reference.now += op->ms * MS;
        return 0;
    case OP_FOREIGN:
        return call_foreign(op);
    case OP_SAVE_OPTIONS:
        return save_options();
    case OP_CALL_AS_TASK:
        return call_as_task(op);
    case OP_IDLE_TIME:
        if (!activation->job || activation->job->op->kind != OP_IDLE)
            return SKIPPED;
        return (int)microseconds(idle_time_left());
    case OP_FRAME_RATE:
        cap_frames(capped_frame_ms(op));
        return 0;
    case OP_STOP:
        reference.stopped = reference.running;
        return 0;
    case OP_RUN:
    case OP_RUN_FOR:
    case OP_DISPATCH:
    case OP_FRAME_TICK:
    case OP_DESTROY:
        return perform_run(op);
    default:
        add_callback(op);
        return 0;
    }
}

static int perform(const struct op *op, struct activation *activation)
{
    if (op->kind >= FIRST_PROMISE_OP)
        return perform_reference_promise_op(op, activation);
    if (op->kind >= FIRST_SIGNAL_OP)
        return perform_reference_signal_op(op, activation);
    if (op->kind >= FIRST_ADD_ON_OP)
        return perform_reference_add_on_op(op, activation);
    if (op->kind >= FIRST_LINE_OP)
        return perform_reference_line_op(op);
    return perform_loop_op(op, activation);
}

static void start(const struct program *program)
{
    memset(&reference, 0, offsetof(struct reference, items));
    memset(ids, 0, sizeof ids);
    reference.program = program;
    arena_used = 0;
    reset_turn();
    reset_microtasks();
    reset_lines();
    reset_signals();
    reset_promises();
}

static int64_t now(void)
{
    return reference.now / 1000;
}

static int64_t line_now(int slot)
{
    return time_on(line_in_slot(slot)) / 1000;
}

const struct engine reference_engine = {
    .start = start,
    .perform = perform,
    .finish = end_trace,
    .now = now,
    .line_now = line_now,
    .phase = current_phase,
};
