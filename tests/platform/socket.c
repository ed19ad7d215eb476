/* An id that closes as a TCP socket does, through the same seam. */
#include <stdlib.h>

#include "scheduler/seams/io.h"
#include "tests/platform/fake_system.h"

struct fake_socket {
    floop_id id;
    floop_fn *on_close;
    void *data;
};

static void announce_close(floop *loop, void *self)
{
    const struct fake_socket *socket = self;
    socket->on_close(loop, socket->data);
    floop_cancel(loop, socket->id);
}

static void free_socket(floop *loop, void *self)
{
    free(self);
}

floop_id fake_socket_open(floop *loop)
{
    struct fake_socket *socket = calloc(1, sizeof *socket);
    const struct io_source source = {KIND_WATCH,  "socket", announce_close,
                                     free_socket, socket,   NULL};
    if (!socket || !(socket->id = io_open(loop, &source, __func__)))
        fake_give_up("a socket could not be made");
    floop_keep_alive(loop, socket->id, false);
    return socket->id;
}

void fake_socket_close(floop *loop, floop_id id, floop_fn *on_close, void *data)
{
    struct fake_socket *socket = io_find(loop, id, announce_close);
    socket->on_close = on_close;
    socket->data = data;
    io_wind_up(loop, id, IO_CLOSE);
}
