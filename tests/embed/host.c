#include "host.h"

#include <poll.h>

static bool is_readable_within(int fd, int ms)
{
    assert_true(fd >= 0);
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, ms) == 1;
}

bool fd_wakes_within(floop *loop, int ms)
{
    return is_readable_within(floop_fd(loop), ms);
}

void settle(floop *loop)
{
    for (int calls = 0; floop_timeout(loop) == 0 || fd_wakes_within(loop, 0); calls++) {
        assert_true(calls < 10);
        assert_ok(floop_dispatch(loop, INFINITY));
    }
}

int host_until_done(floop *loop)
{
    const int fd = floop_fd(loop);
    int waits = 0;
    for (; floop_is_alive(loop); waits++) {
        const double ms = floop_timeout(loop);
        if (ms < 0)
            assert_true(is_readable_within(fd, PATIENCE_MS));
        else
            is_readable_within(fd, (int)ceil(ms));
        assert_ok(floop_dispatch(loop, INFINITY));
    }
    return waits;
}

void work_2ms(floop *loop, void *data)
{
    log_name(loop, data);
    assert_ok(floop_advance(loop, 2));
}

void repost(floop *loop, void *data)
{
    count_call(loop, data);
    assert_true(floop_post_task(loop, repost, NULL, data));
}
