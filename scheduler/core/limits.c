#include "scheduler/core/limits.h"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define MOST_IDS (((size_t)1 << SLOT_BITS) - 1)
#define UNBOUNDED (SIZE_MAX / 2)

#define ROW(limit, ...) [limit] = {#limit, __VA_ARGS__}
static const struct limit_row {
    const char *name;
    const char *unit;
    size_t usual, least, most;
} limits[LIMIT_COUNT] = {
    ROW(FLOOP_LIMIT_IDS, "live ids", MOST_IDS, 1, MOST_IDS),
    ROW(FLOOP_LIMIT_MICROTASKS, "queued microtasks", 16 * MIB, 1, UNBOUNDED),
    ROW(FLOOP_LIMIT_SENDER_QUEUE, "waiting posts", 64 * KIB, 1, 64 * MIB),
    ROW(FLOOP_LIMIT_PROMISES, "live promises", 16 * MIB, 1, UNBOUNDED),
    ROW(FLOOP_LIMIT_ASYNC_FUNCTIONS, "async functions in progress", 20000, 1, UNBOUNDED),
    ROW(FLOOP_LIMIT_ASYNC_STACK, "bytes of stack", MIB, 16 * KIB, GIB),
    ROW(FLOOP_LIMIT_FILE_SIZE, "bytes of a file", GIB, 1, UNBOUNDED),
    ROW(FLOOP_LIMIT_WRITE_QUEUE, "unsent bytes", 64 * MIB, 1, UNBOUNDED),
    ROW(FLOOP_LIMIT_POOL_QUEUE, "operations on the pool", MIB, 1, UNBOUNDED),
    ROW(FLOOP_LIMIT_LINE, "bytes of a line", 16 * MIB, 1, UNBOUNDED),
};

void limits_init(floop *loop)
{
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        loop->limits.of[i] = limits[i].usual;
}

INLINE_ACROSS_FILES size_t limit_of(const floop *loop, floop_limit limit)
{
    return loop->limits.of[limit];
}

int fail_limit(const floop *loop, floop_limit limit, const char *call)
{
    return floop_fail(FLOOP_ELIMIT, "%s: past the limit of %zu %s (%s)", call,
                      loop->limits.of[limit], limits[limit].unit, limits[limit].name);
}

static int check_limit(const floop *loop, floop_limit limit, const char *call)
{
    const int error = guard_thread(loop, call);
    if (error || (size_t)limit < LIMIT_COUNT)
        return error;
    floop_fail(FLOOP_EINVAL, "%s: %d is not a floop_limit", call, (int)limit);
    return FLOOP_EINVAL;
}

int floop_set_limit(floop *loop, floop_limit limit, size_t value)
{
    const int error = check_limit(loop, limit, __func__);
    if (error)
        return error;
    const struct limit_row *row = &limits[limit];
    if (value && (value < row->least || value > row->most))
        return floop_fail(FLOOP_EINVAL, "%s: %s must be from %zu to %zu, not %zu", __func__,
                          row->name, row->least, row->most, value);
    loop->limits.of[limit] = value ? value : row->usual;
    return 0;
}

size_t floop_get_limit(const floop *loop, floop_limit limit)
{
    return check_limit(loop, limit, __func__) ? 0 : loop->limits.of[limit];
}
