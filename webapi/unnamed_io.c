/* The plain forms of the I/O calls that are also macros. */
#include <frameloop/frameloop.h>

#undef floop_on
#undef floop_on_os_signal
#undef floop_read_chunks
#undef floop_run_work
#undef floop_run_work_with_progress

floop_id floop_on(floop *loop, floop_id source, const char *type, floop_listener_fn *fn, void *data)
{
    return floop_on_named(loop, source, type, NULL, fn, data);
}

floop_id floop_on_os_signal(floop *loop, int number, floop_os_signal_fn *fn, void *data)
{
    return floop_on_os_signal_named(loop, number, NULL, fn, data);
}

floop_promise *floop_read_chunks(floop *loop, const char *path, size_t chunk_size,
                                 floop_chunk_fn *fn, void *data, floop_signal *signal)
{
    return floop_read_chunks_named(loop, path, chunk_size, NULL, fn, data, signal);
}

floop_promise *floop_run_work(floop *loop, floop_work_fn *fn, void *data, floop_signal *signal)
{
    return floop_run_work_named(loop, NULL, fn, NULL, data, signal);
}

floop_promise *floop_run_work_with_progress(floop *loop, floop_work_fn *fn,
                                            floop_progress_fn *on_progress, void *data,
                                            floop_signal *signal)
{
    return floop_run_work_named(loop, NULL, fn, on_progress, data, signal);
}
