/* The plain forms of the calls that are also macros, for function pointers and other languages. */
#include <frameloop/frames.h>
#include <frameloop/sender.h>
#include <frameloop/tasks.h>

#undef floop_queue_microtask
#undef floop_queue_microtask_owned
#undef floop_next_tick
#undef floop_next_tick_owned
#undef floop_set_immediate
#undef floop_request_idle_callback
#undef floop_request_animation_frame
#undef floop_send
#undef floop_send_owned

int floop_queue_microtask(floop *loop, floop_fn *fn, void *data)
{
    return floop_queue_microtask_named(loop, NULL, fn, data, NULL);
}

int floop_queue_microtask_owned(floop *loop, floop_fn *fn, void *data, floop_release_fn *release)
{
    return floop_queue_microtask_named(loop, NULL, fn, data, release);
}

int floop_next_tick(floop *loop, floop_fn *fn, void *data)
{
    return floop_next_tick_named(loop, NULL, fn, data, NULL);
}

int floop_next_tick_owned(floop *loop, floop_fn *fn, void *data, floop_release_fn *release)
{
    return floop_next_tick_named(loop, NULL, fn, data, release);
}

floop_id floop_set_immediate(floop *loop, floop_fn *fn, void *data)
{
    return floop_set_immediate_named(loop, NULL, fn, data);
}

floop_id floop_request_idle_callback(floop *loop, floop_idle_fn *fn, double timeout_ms, void *data)
{
    return floop_request_idle_callback_named(loop, NULL, fn, timeout_ms, data);
}

floop_id floop_request_animation_frame(floop *loop, floop_frame_fn *fn, void *data)
{
    return floop_request_animation_frame_named(loop, NULL, fn, data);
}

int floop_send(floop_sender *sender, floop_fn *fn, void *data)
{
    return floop_send_named(sender, NULL, fn, data, NULL);
}

int floop_send_owned(floop_sender *sender, floop_fn *fn, void *data, floop_release_fn *release)
{
    return floop_send_named(sender, NULL, fn, data, release);
}
