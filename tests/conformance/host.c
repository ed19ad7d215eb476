#include "host.h"

#include <poll.h>

enum {
    IO_PATIENCE_MS = 20000,
    MAX_DISPATCHES = 1000000
};

static bool becomes_readable(floop *loop, int within_ms)
{
    return poll(&(struct pollfd){.fd = floop_fd(loop), .events = POLLIN}, 1, within_ms) > 0;
}

static bool io_is_in_flight(const floop *loop)
{
    floop_stats stats;
    return floop_get_stats(loop, &stats) == 0 && stats.operations > 0;
}

/* Real I/O takes no virtual time, so the clock moves only when there is none to wait for. */
static void wait_for_work(struct run *run)
{
    const double timeout = floop_timeout(run->loop);
    if (timeout == 0 || becomes_readable(run->loop, 0))
        return;
    if (timeout > 0 && !io_is_in_flight(run->loop))
        run_require(run, floop_advance(run->loop, timeout) == 0);
    else if (!becomes_readable(run->loop, IO_PATIENCE_MS))
        run_fail(run, "the loop is alive, but has no deadline and never wakes its host");
}

void run_as_host(struct run *run, double budget_ms)
{
    for (int dispatches = 0; !*run->problem && floop_is_alive(run->loop); dispatches++) {
        if (dispatches == MAX_DISPATCHES)
            run_fail(run, "the loop is still alive after %d dispatches", MAX_DISPATCHES);
        wait_for_work(run);
        run_require(run, floop_dispatch(run->loop, budget_ms) == 0);
    }
}
