/* The library as it is installed, in virtual time, with real sockets on loopback. */
#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>
#endif

#include "world.h"

enum {
    IO_PATIENCE_MS = 20000
};

static const char loopback[] = "127.0.0.1";

const char world_description[] = "in virtual time";

floop *world_create_loop(floop_options options)
{
    options.virtual_time = true;
    return floop_create(&options);
}

void world_work(struct run *run, double ms)
{
    run_require(run, floop_advance(run->loop, ms) == 0);
}

#ifdef _WIN32
static void set_event(void *event)
{
    SetEvent(event);
}

/* The callback is asked for only when there is time for its thread to answer. */
static bool wakes_its_host(floop *loop, int within_ms)
{
    if (within_ms == 0)
        return false;
    HANDLE event = CreateEventW(NULL, FALSE, FALSE, NULL);
    const bool wakes = floop_set_wake_callback(loop, set_event, event) == 0 &&
                       WaitForSingleObject(event, within_ms) == WAIT_OBJECT_0;
    floop_set_wake_callback(loop, NULL, NULL);
    CloseHandle(event);
    return wakes;
}
#elif defined(__EMSCRIPTEN__)
/* Without sockets, nothing happens that floop_timeout does not know of. */
static bool wakes_its_host(floop *loop, int within_ms)
{
    return false;
}
#else
static bool wakes_its_host(floop *loop, int within_ms)
{
    return poll(&(struct pollfd){.fd = floop_fd(loop), .events = POLLIN}, 1, within_ms) > 0;
}
#endif

static bool io_is_in_flight(const floop *loop)
{
    floop_stats stats;
    return floop_get_stats(loop, &stats) == 0 && stats.operations > 0;
}

/* Real I/O takes no virtual time, so the clock moves only when there is none to wait for. */
void world_wait(struct run *run)
{
    const double timeout = floop_timeout(run->loop);
    if (timeout == 0 || wakes_its_host(run->loop, 0))
        return;
    if (timeout > 0 && !io_is_in_flight(run->loop))
        world_work(run, timeout);
    else if (!wakes_its_host(run->loop, IO_PATIENCE_MS))
        run_fail(run, "the loop is alive, but has no deadline and never wakes its host");
}

/* Virtual time reads the clock after every callback, so only the order is left to check. */
void world_check_callback(struct run *run)
{
}

static void connect_socket(struct run *run, int port)
{
    const floop_result socket = floop_run_until(floop_tcp_connect(run->loop, loopback, port, NULL));
    if (socket.error) {
        run_fail(run, "%s", socket.message);
        return;
    }
    run_require(run, floop_keep_alive(run->loop, socket.id, false) == 0);
    run->sockets[run->socket_count++] = socket.id;
}

/* The far ends wait in the server's backlog, so closing a near end causes no other event. */
void world_open_sockets(struct run *run, size_t count)
{
    const floop_id server = floop_tcp_listen(run->loop, loopback, 0, NULL);
    floop_address address = {0};
    run_require(run, server && floop_local_address(run->loop, server, &address) == 0 &&
                         floop_keep_alive(run->loop, server, false) == 0);
    while (!*run->problem && run->socket_count < count)
        connect_socket(run, address.port);

    /* floop_run_until returns in the middle of a turn, and a script starts before one. */
    run_require(run, floop_run(run->loop) == 0);
}

static void on_close(floop *loop, const floop_event *event, void *step)
{
    step_callback(loop, step);
}

void world_close_socket(struct step *step, floop_id socket)
{
    floop *loop = step->run->loop;
    run_require(step->run, floop_on(loop, socket, "close", on_close, step) &&
                               floop_tcp_destroy(loop, socket) == 0);
}
