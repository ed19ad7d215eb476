#include "reference.h"

struct microtask {
    microtask_fn *fn;
    void *argument;
    struct context context;
};

struct queue {
    int first, count;
    struct microtask entries[MAX_OBJECTS];
};

static struct queue queues[MICROTASK_QUEUES];
static enum microtask_queue draining;

void reset_microtasks(void)
{
    for (int queue = 0; queue < MICROTASK_QUEUES; queue++)
        queues[queue].first = queues[queue].count = 0;
    draining = TICKS;
}

void queue_microtask(enum microtask_queue queue, microtask_fn *fn, void *argument,
                     struct context context)
{
    require(queues[queue].count < MAX_OBJECTS, "the reference has room");
    queues[queue].entries[queues[queue].count++] = (struct microtask){fn, argument, context};
}

static bool has_any(enum microtask_queue queue)
{
    return queues[queue].first < queues[queue].count;
}

bool has_microtasks(void)
{
    return has_any(TICKS) || has_any(MICROTASKS) || has_any(REJECTIONS);
}

void checkpoint(void)
{
    while (has_microtasks() && !reference.stopped) {
        if (!has_any(draining) || draining == REJECTIONS) {
            for (draining = TICKS; !has_any(draining);)
                draining++;
        }
        const struct microtask *microtask = &queues[draining].entries[queues[draining].first++];
        reference.context = microtask->context;
        reference.depth++;
        microtask->fn(microtask->argument);
        reference.depth--;
        reference.context = (struct context){0};
    }
    if (!has_microtasks())
        draining = TICKS;
}
