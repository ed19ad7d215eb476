/* floop_set_timeout and floop_set_interval, which are the web's setTimeout and setInterval. */
#include <frameloop/timers.h>

#include "scheduler/seams/ids.h"

floop_id floop_set_timeout_named(floop *loop, const char *name, floop_fn *fn, double ms, void *data)
{
    static const char call[] = "floop_set_timeout";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback timeout = callback_create(loop, KIND_TIMEOUT, name, fn, data, call);
    if (!timeout.record)
        return 0;
    deadlines_add_clamped(loop, timeout, nanos_from_ms(ms));
    return callback_id(loop, timeout);
}

floop_id(floop_set_timeout)(floop *loop, floop_fn *fn, double ms, void *data)
{
    return floop_set_timeout_named(loop, NULL, fn, ms, data);
}

floop_id floop_set_interval_named(floop *loop, const char *name, floop_fn *fn, double ms,
                                  void *data)
{
    static const char call[] = "floop_set_interval";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback interval =
        callback_create_extended(loop, KIND_INTERVAL, name, fn, data, call);
    if (!interval.record)
        return 0;
    deadlines_add_interval(loop, interval, nanos_from_ms(ms));
    return callback_id(loop, interval);
}

floop_id(floop_set_interval)(floop *loop, floop_fn *fn, double ms, void *data)
{
    return floop_set_interval_named(loop, NULL, fn, ms, data);
}

int floop_restart_timer(floop *loop, floop_id id, double ms)
{
    const int error = guard_admit(loop, __func__);
    if (error)
        return error;
    const struct callback timer = callback_require(loop, id, __func__);
    return timer.record ? restart_timer(loop, timer, nanos_from_ms(ms), __func__)
                        : floop_last_error();
}
