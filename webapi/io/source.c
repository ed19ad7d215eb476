#include "webapi/io/source.h"

#include "scheduler/seams/ids.h"

void source_let_go(struct source *source)
{
    if (--source->holders == 0)
        free(source);
}

struct hold {
    struct source *source;
};

static void end_hold(floop *loop, void *hold)
{
    (void)loop;
    source_let_go(((struct hold *)hold)->source);
}

static void hold_and_call(struct source *source, source_fn *fn)
{
    floop *loop = source->loop;
    void *hold = cleanup_push(loop, end_hold, &(struct hold){source});
    source_hold(source);
    fn(source);
    cleanup_finish(loop, end_hold, hold);
}

static void run_source(floop *loop, void *self)
{
    (void)loop;
    struct source *source = self;
    hold_and_call(source, source->type->run);
}

static void end_source(floop *loop, void *self)
{
    (void)loop;
    struct source *source = self;
    source->id = 0;
    source->type->close(source);
    target_release(source->target);
    source_let_go(source);
}

static void on_listener_added(floop *loop, void *self)
{
    (void)loop;
    struct source *source = self;
    if (source->id && source->type->listener_added)
        source->type->listener_added(source);
}

void *source_open(floop *loop, const struct source_type *type, size_t size, const char *call)
{
    struct source *source = calloc(1, size);
    floop_target *target = source ? target_new(loop, call) : NULL;
    const struct io_source task = {KIND_WATCH, type->name, run_source, end_source, source, NULL};
    const floop_id id = target ? io_open(loop, &task, call) : 0;
    if (!id) {
        if (!target)
            fail_no_memory(call);
        floop_target_release(target);
        free(source);
        return NULL;
    }
    *source = (struct source){.type = type, .loop = loop, .id = id, .target = target, .holders = 1};
    target->source = id;
    target->types = type->events;
    target->listener_added = on_listener_added;
    target->owner = source;
    return source;
}

void *source_find(const floop *loop, floop_id id, const struct source_type *type)
{
    struct source *source = io_find(loop, id, run_source);
    if (!source || !type || source->type == type)
        return source;
    return !type->events && source->type->run == type->run ? source : NULL;
}

void *source_require(floop *loop, floop_id id, const struct source_type *type, const char *call)
{
    if (guard_thread(loop, call))
        return NULL;
    struct source *source = source_find(loop, id, type);
    if (source)
        return source;
    const char *name = type ? type->name : "stream, socket, server or file watch";
    if (callback_find(loop, id).record)
        floop_fail(FLOOP_EINVAL, "%s: the id is not a %s", call, name);
    else if (id)
        floop_fail(FLOOP_ESTALE, "%s: the %s has closed", call, name);
    else
        floop_fail(FLOOP_ESTALE, "%s: an id of 0 is not a %s", call, name);
    return NULL;
}

static void end_delay(floop *loop, void *data)
{
    (void)loop;
    source_ready(data);
}

floop_id source_ready_after(struct source *source, double ms)
{
    floop *loop = source->loop;
    const char *name = source->type->name;
    const struct callback timer =
        callback_create(loop, KIND_TIMEOUT, name, end_delay, source, name);
    if (!timer.record)
        return 0;
    callback_set_weak(loop, timer, true);
    deadlines_add(loop, timer, nanos_from_ms(ms));
    return callback_id(loop, timer);
}

struct tick {
    floop_id source;
    source_fn *fn;
};

static void run_tick(floop *loop, void *data)
{
    const struct tick *tick = data;
    struct source *source = source_find(loop, tick->source, NULL);
    if (source)
        hold_and_call(source, tick->fn);
}

int source_next_tick(const struct source *source, source_fn *fn)
{
    struct tick *tick = malloc(sizeof *tick);
    if (!tick)
        return fail_no_memory(source->type->name);
    *tick = (struct tick){source->id, fn};
    const int error = floop_next_tick_named(source->loop, source->type->name, run_tick, tick, free);
    if (error)
        free(tick);
    return error;
}

bool source_is_heard(const struct source *source, const char *type)
{
    return source->id && target_has_listener(source->target, type);
}

/* floop_on and floop_source_target may be given an id straight from the call that made it. If that
 * call failed and gave 0, its error is left as the last error. */
static const struct source *require_new_source(floop *loop, floop_id id, const char *call)
{
    if (id || !floop_last_error())
        return source_require(loop, id, NULL, call);
    report_warning("%s: the id is 0, as from a call that has failed. The last error is: %s", call,
                   floop_last_error_message());
    return NULL;
}

floop_id floop_on_named(floop *loop, floop_id source, const char *type, const char *name,
                        floop_listener_fn *fn, void *data)
{
    static const char call[] = "floop_on";
    const struct source *found = require_new_source(loop, source, call);
    if (!found)
        return 0;
    data_check_lasts(loop, data, call);
    return floop_listen_named(found->target, type, name, fn, NULL, data);
}

floop_id(floop_on)(floop *loop, floop_id source, const char *type, floop_listener_fn *fn,
                   void *data)
{
    return floop_on_named(loop, source, type, NULL, fn, data);
}

floop_target *floop_source_target(floop *loop, floop_id source)
{
    const struct source *found = require_new_source(loop, source, __func__);
    return found ? found->target : NULL;
}
