#include "webapi/sdl/input.h"

#include <math.h>

#include <frameloop/extend.h>

#include "webapi/sdl/connection.h"
#include "webapi/sdl/display.h"
#include "webapi/sdl/event_queue.h"
#include "webapi/sdl/listeners.h"
#include "webapi/sdl/motion.h"
#include "webapi/sdl/overload.h"
#include "webapi/sdl/polling.h"
#include "webapi/sdl/pump.h"
#include "webapi/sdl/pushed_events.h"
#include "webapi/sdl/wake.h"

static floop_id source;

/* How many events are left of those that the last gather found. Only these are delivered, so a
 * listener that pushes events cannot stall a frame. */
static int gathered;

/* One turn of SDL's passes on all that was gathered. More would let a flood stall a frame. */
static bool has_yielded;

/* Call this once the last event's listeners and their microtasks have all run. */
static void finish_event(const floop *loop)
{
    overload_end_motion(loop);
    if (gathered == 0)
        overload_note_caught_up();
}

/* Only motion may wait for a frame. Any other event takes the motion before it along. */
static double wait_for_frame(const floop *loop, int queued)
{
    const double wait = queued > 0 ? overload_wait_for_frame(loop) : 0;
    return wait > 0 && motion_count_queued() == queued ? wait : 0;
}

static double gather(floop *loop, void *self)
{
    (void)self;
    overload_note_gather();
    if (!listeners_pending())
        finish_event(loop);
    const double pumping = pump_if_needed(loop);
    gathered = event_queue_count();
    has_yielded = false;
    if (listeners_pending())
        return 0;
    const double frame = wait_for_frame(loop, gathered);
    if (frame > 0)
        gathered = 0;
    if (gathered > 0)
        return 0;
    const double queue = frame > 0 ? frame : pushed_events_wait();
    const double wait = SDL_min(queue, pumping);
    return isinf(wait) ? -1 : wait;
}

static void count_taken_event(void)
{
    gathered--;
    pushed_events_count_arrival();
}

static void begin_motion(const floop *loop, SDL_Event *motion)
{
    int count = 1;
    if (overload_should_merge(loop)) {
        for (; gathered > 0 && motion_merge_next(motion); count++)
            count_taken_event();
    }
    overload_begin_motion(loop, count);
}

static bool take_event(floop *loop)
{
    struct taken_event taken;
    if (gathered == 0 || !event_queue_take(&taken)) {
        /* The program may have flushed some of what was gathered. */
        gathered = 0;
        return false;
    }
    count_taken_event();
    if (event_is_motion(&taken.event))
        begin_motion(loop, &taken.event);
    polling_observe(&taken.event);
    display_observe(loop, &taken.event);
    listeners_begin_event(&taken);
    return true;
}

static bool call_next_listener(floop *loop)
{
    const double began = floop_now(loop);
    const bool called = listeners_call_next(loop);
    if (called)
        overload_note_listener(loop, began);
    return called;
}

static bool deliver(floop *loop, void *self)
{
    (void)self;
    while (!call_next_listener(loop)) {
        finish_event(loop);
        if (gathered > 0 && !has_yielded && event_queue_yield_to_sdl(loop)) {
            has_yielded = true;
            return true;
        }
        if (!take_event(loop))
            return false;
    }
    return true;
}

int input_start(floop *loop)
{
    if (source)
        return 0;
    const int error = wake_start(loop);
    if (error)
        return error;
    source = floop_add_input(
        loop, &(floop_input){.name = "SDL events", .gather = gather, .deliver = deliver});
    if (!source) {
        wake_stop(loop);
        return floop_last_error();
    }
    overload_reset();
    polling_reset();
    pump_reset();
    pushed_events_start(loop);
    return 0;
}

void input_stop(floop *loop)
{
    if (!source)
        return;
    floop_cancel(loop, source);
    source = 0;
    gathered = 0;
    listeners_end_event();
    connection_unwatch(loop);
    pushed_events_stop();
    wake_stop(loop);
}
