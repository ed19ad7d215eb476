#include "webapi/sdl/pushed_events.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>

#include <frameloop/extend.h>

#include "webapi/sdl/compat/runtime.h"
#include "webapi/sdl/event_queue.h"
#include "webapi/sdl/wake.h"

static const double FIRST_WAIT_MS = 0.05;

/* The loop stops looking after this long. A pushed event never arrives if the queue was full or the
 * program flushed it. */
static const double PATIENCE_MS = 2000;

static floop *listening_loop;
static SDL_threadID loop_thread;
static atomic_uint uncounted; /* Other threads' pushes that `expected` does not include yet. */

static struct {
    unsigned long events; /* Events that any thread has pushed and that have not arrived. */
    bool foreign;         /* True if some of those may be another thread's. */
    Uint64 since;         /* When another thread last pushed, on SDL's performance counter. */
} expected;

static void on_push(void)
{
    if (runtime_thread_id() == loop_thread) {
        expected.events++;
        floop_check(listening_loop, "SDL_PushEvent"); /* Outside a run, this wakes a host. */
    } else if (atomic_fetch_add(&uncounted, 1) == 0) {
        wake_loop();
    }
}

static void count_foreign_pushes(void)
{
    const unsigned count = atomic_exchange(&uncounted, 0);
    if (count == 0)
        return;
    expected.events += count;
    expected.foreign = true;
    expected.since = SDL_GetPerformanceCounter();
}

void pushed_events_start(floop *loop)
{
    listening_loop = loop;
    loop_thread = runtime_thread_id();
    uncounted = 0;
    expected.foreign = false;
    expected.events = (unsigned long)event_queue_count();
    event_queue_open(on_push);
}

void pushed_events_stop(void)
{
    event_queue_close();
}

void pushed_events_count_arrival(void)
{
    count_foreign_pushes();
    if (expected.events > 0)
        expected.events--;
}

double pushed_events_wait(void)
{
    count_foreign_pushes();
    if (expected.foreign && expected.events > 0) {
        const double waited = (double)(SDL_GetPerformanceCounter() - expected.since) * 1000 /
                              (double)SDL_GetPerformanceFrequency();
        if (waited < PATIENCE_MS)
            return SDL_max(FIRST_WAIT_MS, waited);
    }
    expected.events = 0;
    expected.foreign = false;
    return INFINITY;
}
