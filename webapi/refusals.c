/* The calls that a web page cannot serve. The web's build has these in place of their folders, so
 * that a program still links, and learns the reason when it runs. */
#include <frameloop/frameloop.h>

#include "scheduler/seams/calls.h"
#include "webapi/promise/promise.h"

/* NOLINTBEGIN(misc-unused-parameters) */

#define NO_SOCKETS "open sockets"
#define NO_CHILDREN "start other programs"
#define NO_FILE_WATCHES "watch files"
#define NO_DESCRIPTORS "watch descriptors"

static int refuse(floop *loop, const char *what, const char *call)
{
    const int error = guard_admit(loop, call);
    return error ? error : floop_fail(FLOOP_ENOTSUP, "%s: a web page cannot %s", call, what);
}

static floop_id refuse_id(floop *loop, const char *what, const char *call)
{
    refuse(loop, what, call);
    return 0;
}

static floop_promise *reject(floop *loop, const char *what, const char *call)
{
    return refuse(loop, what, call) == FLOOP_ENOTSUP ? promise_refused(loop, call) : NULL;
}

floop_promise *floop_lookup(floop *loop, const char *host, floop_signal *signal)
{
    return reject(loop, "look up host names", __func__);
}

floop_id floop_tcp_listen(floop *loop, const char *ip, int port,
                          const floop_tcp_listen_options *options)
{
    return refuse_id(loop, NO_SOCKETS, __func__);
}

floop_promise *floop_tcp_connect(floop *loop, const char *host, int port, floop_signal *signal)
{
    return reject(loop, NO_SOCKETS, __func__);
}

int floop_tcp_write(floop *loop, floop_id socket, const void *bytes, size_t size)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

size_t floop_tcp_queued(floop *loop, floop_id socket)
{
    refuse(loop, NO_SOCKETS, __func__);
    return 0;
}

floop_promise *floop_tcp_flush(floop *loop, floop_id socket, floop_signal *signal)
{
    return reject(loop, NO_SOCKETS, __func__);
}

floop_promise *floop_tcp_read(floop *loop, floop_id socket, floop_signal *signal)
{
    return reject(loop, NO_SOCKETS, __func__);
}

int floop_tcp_pause(floop *loop, floop_id socket, bool paused)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

int floop_tcp_end(floop *loop, floop_id socket)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

int floop_tcp_destroy(floop *loop, floop_id socket)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

int floop_tcp_set_half_open(floop *loop, floop_id socket, bool half_open)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

int floop_tcp_set_no_delay(floop *loop, floop_id socket, bool no_delay)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

int floop_local_address(floop *loop, floop_id socket, floop_address *address)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

int floop_peer_address(floop *loop, floop_id socket, floop_address *address)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

floop_id floop_udp_bind(floop *loop, const char *ip, int port, const floop_udp_options *options)
{
    return refuse_id(loop, NO_SOCKETS, __func__);
}

int floop_udp_send(floop *loop, floop_id socket, const char *ip, int port, const void *bytes,
                   size_t size)
{
    return refuse(loop, NO_SOCKETS, __func__);
}

floop_id floop_ipc_listen(floop *loop, const char *path, const floop_ipc_listen_options *options)
{
    return refuse_id(loop, NO_SOCKETS, __func__);
}

floop_promise *floop_ipc_connect(floop *loop, const char *path, floop_signal *signal)
{
    return reject(loop, NO_SOCKETS, __func__);
}

floop_promise *floop_spawn(floop *loop, const char *const *arguments,
                           const floop_process_options *options, floop_child *child)
{
    if (child)
        *child = (floop_child){0};
    return reject(loop, NO_CHILDREN, __func__);
}

floop_promise *floop_run_command(floop *loop, const char *const *arguments,
                                 const floop_process_options *options)
{
    return reject(loop, NO_CHILDREN, __func__);
}

int floop_kill(floop *loop, floop_id child, int signal_number)
{
    return refuse(loop, NO_CHILDREN, __func__);
}

floop_id floop_watch_file(floop *loop, const char *path)
{
    return refuse_id(loop, NO_FILE_WATCHES, __func__);
}

floop_id floop_watch_tree(floop *loop, const char *path, const floop_watch_tree_options *options)
{
    return refuse_id(loop, NO_FILE_WATCHES, __func__);
}

floop_id floop_watch_named(floop *loop, floop_descriptor fd, unsigned events, const char *name,
                           floop_watch_fn *fn, void *data)
{
    return refuse_id(loop, NO_DESCRIPTORS, "floop_watch");
}

floop_id(floop_watch)(floop *loop, floop_descriptor fd, unsigned events, floop_watch_fn *fn,
                      void *data)
{
    return floop_watch_named(loop, fd, events, NULL, fn, data);
}

int floop_watch_events(floop *loop, floop_id id, unsigned events)
{
    return refuse(loop, NO_DESCRIPTORS, __func__);
}

floop_id floop_on_os_signal_named(floop *loop, int number, const char *name, floop_os_signal_fn *fn,
                                  void *data)
{
    return refuse_id(loop, "hear the system's signals", "floop_on_os_signal");
}

floop_id(floop_on_os_signal)(floop *loop, int number, floop_os_signal_fn *fn, void *data)
{
    return floop_on_os_signal_named(loop, number, NULL, fn, data);
}

/* NOLINTEND(misc-unused-parameters) */
