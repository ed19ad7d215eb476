/* The operating system's signals, as tasks. */
#include <signal.h>

#include <frameloop/os_signal.h>

#include "scheduler/io.h"

struct handler {
    uv_signal_t handle;
    floop *loop;
    floop_id id;
    floop_os_signal_fn *fn;
    void *data;
    size_t caught;
};

static void on_caught(uv_signal_t *handle, int number)
{
    struct handler *handler = CONTAINER_OF(handle, struct handler, handle);
    handler->caught++;
    io_ready(handler->loop, handler->id, PLACE_POLL);
}

static void run_handler(floop *loop, void *self)
{
    struct handler *handler = self;
    if (--handler->caught > 0)
        io_ready(loop, handler->id, PLACE_POLL);
    handler->fn(loop, handler->handle.signum, handler->data);
}

static void free_handler(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct handler, handle));
}

static void close_handler(floop *loop, void *self)
{
    struct handler *handler = self;
    uv_close((uv_handle_t *)&handler->handle, free_handler);
}

/* Returning from the handler of one of these would only run into the fault again. */
static bool reports_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
}

static void fail_to_catch(int error, int number, const char *call)
{
    floop_fail(error, "%s: cannot catch signal %d: %s", call, number, floop_strerror(error));
}

floop_id floop_on_os_signal_named(floop *loop, int number, const char *name, floop_os_signal_fn *fn,
                                  void *data)
{
    static const char call[] = "floop_on_os_signal";
    if (guard_schedule(loop, fn, call))
        return 0;
    struct handler *handler = malloc(sizeof *handler);
    if (!handler) {
        fail_no_memory(call);
        return 0;
    }
    *handler = (struct handler){.loop = loop, .fn = fn, .data = data};
    int error = uv_signal_init(&loop->poller.uv, &handler->handle);
    if (error) {
        free(handler);
        fail_to_catch(error, number, call);
        return 0;
    }
    uv_unref((uv_handle_t *)&handler->handle);
    const floop_id id = io_open(
        loop,
        &(struct io_source){FLOOP_KIND_WATCH, name, run_handler, close_handler, handler, data},
        call);
    if (!id) {
        close_handler(loop, handler);
        return 0;
    }
    handler->id = id;
    error =
        reports_fault(number) ? FLOOP_EINVAL : uv_signal_start(&handler->handle, on_caught, number);
    if (error) {
        floop_cancel(loop, id);
        fail_to_catch(error, number, call);
        return 0;
    }
    floop_keep_alive(loop, id, false);
    return id;
}
