#include "webapi/timers/timers.h"

#include <frameloop/timers.h>

#include "scheduler/queues/deadlines.h"

/* HTML clamps a timer that is set from more than this many nested ones. */
enum {
    FREE_NESTING = 5
};

int timers_set_clamp(floop *loop, floop_clamp clamp, const char *call)
{
    static const struct {
        nanos shallow, deep;
    } shortest[] = {
        [FLOOP_CLAMP_ALWAYS] = {4 * MILLISECOND, 4 * MILLISECOND},
        [FLOOP_CLAMP_NESTED] = {0, 4 * MILLISECOND},
        [FLOOP_CLAMP_NODE] = {MILLISECOND, MILLISECOND},
        [FLOOP_CLAMP_NONE] = {0, 0},
    };
    if ((unsigned)clamp > FLOOP_CLAMP_NONE)
        return floop_fail(FLOOP_EINVAL, "%s: clamp %d is not a floop_clamp", call, (int)clamp);
    for (int nesting = 0; nesting <= DEEPEST_NESTING; nesting++)
        loop->deadlines.shortest[nesting] =
            nesting > FREE_NESTING ? shortest[clamp].deep : shortest[clamp].shallow;
    return 0;
}

floop_id floop_set_timeout_named(floop *loop, const char *name, floop_fn *fn, double ms, void *data)
{
    static const char call[] = "floop_set_timeout";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback timeout =
        callback_create(loop, FLOOP_KIND_TIMEOUT, name, (union callback_fn){fn}, data, call);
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
    const struct callback interval = callback_create_extended(loop, FLOOP_KIND_INTERVAL, name,
                                                              (union callback_fn){fn}, data, call);
    if (!interval.record)
        return 0;
    interval.record->extras->period = nanos_from_ms(ms);
    deadlines_add_clamped(loop, interval, interval.record->extras->period);
    return callback_id(loop, interval);
}

floop_id(floop_set_interval)(floop *loop, floop_fn *fn, double ms, void *data)
{
    return floop_set_interval_named(loop, NULL, fn, ms, data);
}
