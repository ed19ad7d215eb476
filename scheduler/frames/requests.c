/* requestAnimationFrame. */
#include <frameloop/embed.h>

#include "scheduler/core/clock.h"
#include "scheduler/frames/next_frame.h"
#include "scheduler/queues/idle.h"

struct callback frame_request(floop *loop, const char *name, floop_frame_fn *fn, void *data,
                              const char *call)
{
    const bool is_first = queue_is_empty(&loop->queues, PLACE_FRAME);
    const struct callback request = callback_create(loop, KIND_FRAME, name, NULL, data, call);
    if (!request.record)
        return request;
    request.record->fn.frame = fn;
    queue_push(&loop->queues, PLACE_FRAME, request);
    if (is_first) {
        const nanos now = loop_time(loop);
        next_frame_plan(loop, now);
        idle_note_frame(loop, now);
    }
    return request;
}

floop_id floop_request_animation_frame_named(floop *loop, const char *name, floop_frame_fn *fn,
                                             void *data)
{
    static const char call[] = "floop_request_animation_frame";
    if (guard_schedule(loop, fn, call))
        return 0;
    const struct callback request = frame_request(loop, name, fn, data, call);
    return request.record ? callback_id(loop, request) : 0;
}

floop_id(floop_request_animation_frame)(floop *loop, floop_frame_fn *fn, void *data)
{
    return floop_request_animation_frame_named(loop, NULL, fn, data);
}

bool floop_frame_wanted(const floop *loop)
{
    return guard_thread(loop, __func__) == 0 && frame_is_wanted(loop);
}
