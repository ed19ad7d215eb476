#include "webapi/timers/timeline.h"

#include <math.h>

#define HIGHEST_RATE 1000.0

int timeline_check(const floop_timeline *line, const char *call)
{
    if (!line)
        return fail_null(call, "time line");
    if (object_is_gone(line, OBJECT_TIMELINE, call))
        return FLOOP_EINVAL;
    const int error = guard_owner(line->loop, call);
    if (error || line->timers)
        return error;
    return floop_fail(FLOOP_ECANCELED, "%s: the time line is being released", call);
}

floop_timeline *floop_timeline_create(floop *loop)
{
    if (guard_admit(loop, __func__))
        return NULL;
    floop_timeline *line = object_new(sizeof *line, OBJECT_TIMELINE, loop, __func__);
    struct timeline *timers = line ? timeline_new(loop) : NULL;
    if (!timers) {
        object_free(line);
        fail_no_memory(__func__);
        return NULL;
    }
    *line = (floop_timeline){.loop = loop, .timers = timers, .rate = 1};
    list_append(&web_of(loop)->timelines, &line->link);
    return line;
}

static void free_timers(floop_timeline *line)
{
    struct timeline *timers = line->timers;
    line->timers = NULL;
    list_remove(&line->link);
    timeline_free(line->loop, timers);
}

/* For a call that may make work runnable, and so must wake a host. */
static int check_change(floop_timeline *line, const char *call)
{
    const int error = timeline_check(line, call);
    return error ? error : guard_settle(line->loop, call);
}

void floop_timeline_release(floop_timeline *line)
{
    if (object_is_gone(line, OBJECT_TIMELINE, __func__))
        return;
    if (line && line->loop) {
        if (check_change(line, __func__))
            return;
        free_timers(line);
    }
    object_free(line);
}

void timelines_orphan(floop *loop)
{
    for (struct list *link; (link = list_pop(&web_of(loop)->timelines));) {
        floop_timeline *line = CONTAINER_OF(link, floop_timeline, link);
        free_timers(line);
        line->loop = NULL;
    }
}

double floop_timeline_now(const floop_timeline *line)
{
    if (timeline_check(line, __func__))
        return NAN;
    return nanos_to_ms(timeline_now(line->loop, line->timers));
}

double floop_timeline_elapsed(const floop_timeline *line)
{
    if (timeline_check(line, __func__))
        return NAN;
    return nanos_to_ms(timeline_frame_elapsed(line->loop, line->timers));
}

static void apply_rate(floop_timeline *line)
{
    timeline_set_rate(line->loop, line->timers, line->is_paused ? 0 : line->rate);
}

static int set_paused(floop_timeline *line, bool is_paused, const char *call)
{
    const int error = check_change(line, call);
    if (error)
        return error;
    line->is_paused = is_paused;
    apply_rate(line);
    return 0;
}

int floop_timeline_pause(floop_timeline *line)
{
    return set_paused(line, true, __func__);
}

int floop_timeline_resume(floop_timeline *line)
{
    return set_paused(line, false, __func__);
}

bool floop_timeline_paused(const floop_timeline *line)
{
    return timeline_check(line, __func__) == 0 && line->is_paused;
}

int floop_timeline_set_rate(floop_timeline *line, double rate)
{
    const int error = check_change(line, __func__);
    if (error)
        return error;
    if (!(rate >= 0 && rate <= HIGHEST_RATE))
        return floop_fail(FLOOP_EINVAL, "%s: the rate is %g, but must be from 0 to %g", __func__,
                          rate, HIGHEST_RATE);
    line->rate = rate;
    apply_rate(line);
    return 0;
}

double floop_timeline_rate(const floop_timeline *line)
{
    return timeline_check(line, __func__) ? NAN : line->rate;
}

static floop_id set_timer(floop_timeline *line, enum kind kind, const char *name, floop_fn *fn,
                          double ms, void *data, const char *call)
{
    if (timeline_check(line, call) || guard_schedule(line->loop, fn, call))
        return 0;
    floop *loop = line->loop;
    const struct callback timer = callback_create(loop, kind, name, fn, data, call);
    if (!timer.record)
        return 0;
    const struct line_wait wait = {.delay = nanos_from_ms(ms), .is_clamped = true};
    if (timeline_add(loop, line->timers, timer, wait))
        return callback_id(loop, timer);
    callback_end(loop, timer);
    fail_no_memory(call);
    return 0;
}

floop_id floop_timeline_set_timeout_named(floop_timeline *line, const char *name, floop_fn *fn,
                                          double ms, void *data)
{
    return set_timer(line, KIND_TIMEOUT, name, fn, ms, data, "floop_timeline_set_timeout");
}

floop_id(floop_timeline_set_timeout)(floop_timeline *line, floop_fn *fn, double ms, void *data)
{
    return floop_timeline_set_timeout_named(line, NULL, fn, ms, data);
}

floop_id floop_timeline_set_interval_named(floop_timeline *line, const char *name, floop_fn *fn,
                                           double ms, void *data)
{
    return set_timer(line, KIND_INTERVAL, name, fn, ms, data, "floop_timeline_set_interval");
}

floop_id(floop_timeline_set_interval)(floop_timeline *line, floop_fn *fn, double ms, void *data)
{
    return floop_timeline_set_interval_named(line, NULL, fn, ms, data);
}
