#include "webapi/net/tcp_output.h"

#include <string.h>

#include "scheduler/platform/linux/sigpipe.h"

/* Many small writes become one of libuv's. */
struct batch {
    uv_write_t uv;
    struct tcp_output *output;
    size_t size;
    size_t capacity;
    char bytes[];
};

/* libuv writes with write(2), so SIGPIPE is blocked whenever it might. */
static int run_libuv_without_sigpipe(uv_loop_t *uv, uv_run_mode mode)
{
    const bool was_blocked = sigpipe_block();
    const int alive = uv_run(uv, mode);
    sigpipe_unblock(was_blocked);
    return alive;
}

static void count_writer(const struct socket *socket, int change)
{
    struct network *network = socket_network(socket);
    network->writers += (size_t)change;
    socket->source.loop->poller.run_libuv =
        network->writers > 0 ? run_libuv_without_sigpipe : uv_run;
}

static void on_written(uv_write_t *uv, int status);

static void send_batch(struct tcp_output *output, struct socket *socket)
{
    struct batch *batch = output->filling;
    const uv_buf_t buffer = {.base = batch->bytes, .len = batch->size};
    batch->output = output;
    const bool was_blocked = sigpipe_block();
    output->error = uv_write(&batch->uv, &socket->stream, &buffer, 1, on_written);
    sigpipe_unblock(was_blocked);
    if (output->error)
        return;
    output->sending = batch;
    output->filling = NULL;
    count_writer(socket, 1);
}

static void on_written(uv_write_t *uv, int status)
{
    struct socket *socket = CONTAINER_OF(uv->handle, struct socket, stream);
    struct tcp_output *output = CONTAINER_OF(uv, struct batch, uv)->output;
    free(output->sending);
    output->sending = NULL;
    count_writer(socket, -1);
    if (uv_is_closing(&socket->handle))
        return;
    output->error = status;
    if (!status && output->filling)
        send_batch(output, socket);
    if (tcp_output_is_idle(output)) {
        output->has_drained = true;
        source_ready(&socket->source);
    }
}

static bool keep_for_later(struct tcp_output *output, const char *bytes, size_t size)
{
    struct batch *batch = output->filling;
    const size_t used = batch ? batch->size : 0;
    if (!batch || size > batch->capacity - used) {
        const size_t capacity = 2 * used + size;
        batch = realloc(batch, sizeof *batch + capacity);
        if (!batch)
            return false;
        batch->capacity = capacity;
        output->filling = batch;
    }
    memcpy(batch->bytes + used, bytes, size);
    batch->size = used + size;
    return true;
}

int tcp_output_write(struct tcp_output *output, struct socket *socket, const char *bytes,
                     size_t size)
{
    if (output->error || size == 0)
        return output->error;
    if (!tcp_output_is_idle(output))
        return keep_for_later(output, bytes, size) ? 0 : FLOOP_ENOMEM;

    /* Unlike uv_try_write, this needs no change of the signal mask. */
    const ssize_t count = send(socket_fd(socket), bytes, size, MSG_NOSIGNAL);
    const size_t sent = count > 0 ? (size_t)count : 0;
    if (sent == size)
        return 0;
    if (count < 0 && errno != EAGAIN && errno != ENOBUFS)
        output->error = -errno;
    else if (keep_for_later(output, bytes + sent, size - sent))
        send_batch(output, socket);
    else if (sent > 0)
        output->error = FLOOP_ENOMEM;
    else
        return FLOOP_ENOMEM;
    return output->error;
}

size_t tcp_output_size(const struct tcp_output *output)
{
    return (output->sending ? uv_stream_get_write_queue_size(output->sending->uv.handle) : 0) +
           (output->filling ? output->filling->size : 0);
}

void tcp_output_drop(struct tcp_output *output)
{
    free(output->filling);
    output->filling = NULL;
}
