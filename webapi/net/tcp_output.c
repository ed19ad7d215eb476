#include "webapi/net/tcp_output.h"

#include <stdlib.h>
#include <string.h>

/* A batch gathers the program's writes while libuv is busy, so that many become one uv_write. */
struct batch {
    uv_write_t uv;
    struct tcp_output *output;
    size_t size;
    size_t capacity;
    char bytes[];
};

static void on_written(uv_write_t *uv, int status);

static void send_batch(struct tcp_output *output, struct socket *socket)
{
    struct batch *batch = output->filling;
    const uv_buf_t buffer = {.base = batch->bytes, .len = batch->size};
    batch->output = output;
    output->error = os_socket_begin_write(&socket->os, &batch->uv, buffer, on_written);
    if (output->error)
        return;
    output->sending = batch;
    output->filling = NULL;
}

static void on_written(uv_write_t *uv, int status)
{
    struct socket *socket = CONTAINER_OF(uv->handle, struct socket, os.stream);
    struct tcp_output *output = CONTAINER_OF(uv, struct batch, uv)->output;
    free(output->sending);
    output->sending = NULL;
    os_socket_end_write(&socket->os);
    if (uv_is_closing(&socket->os.handle))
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

    const ssize_t count = os_socket_send(&socket->os, bytes, size);
    const size_t sent = count > 0 ? (size_t)count : 0;
    if (sent == size)
        return 0;
    if (count < 0 && count != -EAGAIN)
        output->error = (int)count;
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
