/* The core on the fake platform, where it takes the fast paths that virtual time turns off. */
#include "tests/platform/fake.h"
#include "world.h"

const char world_description[] = "on the fake platform";

floop *world_create_loop(floop_options options)
{
    return floop_create(&options);
}

void world_work(struct run *run, double ms)
{
    fake_work(run->loop, ms);
}

void world_wait(struct run *run)
{
    const double timeout = floop_timeout(run->loop);
    if (timeout < 0)
        run_fail(run, "the loop is alive, but has no deadline");
    else
        fake_work(run->loop, timeout);
}

void world_check_callback(struct run *run)
{
    const char *fault = fake_overtaking(run->loop);
    if (fault)
        run_fail(run, "%s", fault);
}

void world_open_sockets(struct run *run, size_t count)
{
    while (run->socket_count < count)
        run->sockets[run->socket_count++] = fake_socket_open(run->loop);
}

void world_close_socket(struct step *step, floop_id socket)
{
    fake_socket_close(step->run->loop, socket, step_callback, step);
}
