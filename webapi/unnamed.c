/* The plain forms of the calls that are also macros, for function pointers and other languages. */
#include <frameloop/frameloop.h>

#undef floop_set_timeout
#undef floop_set_interval
#undef floop_post_task
#undef floop_watch
#undef floop_on_abort
#undef floop_listen
#undef floop_then
#undef floop_catch
#undef floop_finally
#undef floop_async

floop_id floop_set_timeout(floop *loop, floop_fn *fn, double ms, void *data)
{
    return floop_set_timeout_named(loop, NULL, fn, ms, data);
}

floop_id floop_set_interval(floop *loop, floop_fn *fn, double ms, void *data)
{
    return floop_set_interval_named(loop, NULL, fn, ms, data);
}

floop_id floop_post_task(floop *loop, floop_fn *fn, const floop_task_options *options, void *data)
{
    return floop_post_task_named(loop, NULL, fn, options, data);
}

floop_id floop_watch(floop *loop, int fd, unsigned events, floop_watch_fn *fn, void *data)
{
    return floop_watch_named(loop, fd, events, NULL, fn, data);
}

floop_id floop_on_abort(floop_signal *signal, floop_fn *fn, void *data)
{
    return floop_on_abort_named(signal, NULL, fn, data);
}

floop_id floop_listen(floop_target *target, const char *type, floop_listener_fn *fn,
                      const floop_listen_options *options, void *data)
{
    return floop_listen_named(target, type, NULL, fn, options, data);
}

floop_promise *floop_then(floop_promise *promise, floop_then_fn *fulfilled, floop_then_fn *rejected,
                          void *data)
{
    return floop_then_named(promise, NULL, NULL, fulfilled, rejected, data);
}

floop_promise *floop_catch(floop_promise *promise, floop_then_fn *rejected, void *data)
{
    return floop_then_named(promise, NULL, NULL, NULL, rejected, data);
}

floop_promise *floop_finally(floop_promise *promise, floop_then_fn *fn, void *data)
{
    return floop_finally_named(promise, NULL, fn, data);
}

floop_promise *floop_async(floop *loop, floop_async_fn *fn, void *data)
{
    return floop_async_named(loop, NULL, fn, data);
}
