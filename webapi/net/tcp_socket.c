#include "webapi/net/tcp_socket.h"

#include "webapi/net/tcp_endings.h"

static struct tcp_socket *tcp_of(struct source *source)
{
    return CONTAINER_OF(source, struct tcp_socket, socket.source);
}

static void settle_first(struct list *waits, floop_result outcome)
{
    request_finish(&CONTAINER_OF(list_pop(waits), struct tcp_wait, link)->request, outcome);
}

static void settle_all(struct list *waits, floop_result outcome)
{
    while (!list_is_empty(waits))
        settle_first(waits, outcome);
}

floop_result tcp_connection_error(const union address *peer, int error)
{
    const struct address_label label = address_label(peer);
    return floop_error(error, "the connection to %s failed: %s", label.text, floop_strerror(error));
}

static floop_result tcp_socket_error(const struct tcp_socket *tcp)
{
    return tcp->error ? tcp_connection_error(&tcp->socket.peer, tcp->error) : floop_nothing();
}

/* A program that listens for "data" hears of the ending as it happens. One that uses floop_tcp_read
 * may ask after the socket has gone, so the ending is kept for it. */
static void remember_ending(const struct tcp_socket *tcp, int error)
{
    if (!source_is_heard(&tcp->socket.source, "data"))
        tcp_endings_add(&tcp->socket, error);
}

static floop_result why_closed(const struct tcp_socket *tcp)
{
    if (loop_is_closing(tcp->socket.source.loop))
        return result_static_error(FLOOP_ECANCELED, "the loop has been destroyed");
    return tcp->error ? tcp_socket_error(tcp)
                      : result_static_error(FLOOP_EABORTED, "the socket was destroyed");
}

static void close_descriptor(struct source *source)
{
    struct tcp_socket *tcp = tcp_of(source);
    tcp->stage = tcp->error ? TCP_STAGE_FAILED : TCP_STAGE_CLOSING;
    socket_close(&tcp->socket);
    tcp_output_drop(&tcp->output);

    const floop_result reason = result_hold(why_closed(tcp));
    settle_all(&tcp->reads, reason);
    settle_all(&tcp->flushes, reason);
    result_release(reason);
}

void tcp_socket_destroy(struct tcp_socket *tcp, int error)
{
    if (error)
        remember_ending(tcp, error);
    tcp->error = error;
    source_wind_up(&tcp->socket.source, error ? IO_PENDING : IO_CLOSE);
    close_descriptor(&tcp->socket.source);
}

static void announce_error(struct tcp_socket *tcp)
{
    tcp->stage = TCP_STAGE_CLOSING;
    source_wind_up(&tcp->socket.source, IO_CLOSE);
    source_emit(&tcp->socket.source, "error", tcp_socket_error(tcp));
}

static void announce_close(struct source *source)
{
    source_emit(source, "close", tcp_socket_error(tcp_of(source)));
    floop_cancel(source->loop, source->id);
}

static void close_if_both_have_ended(struct tcp_socket *tcp)
{
    struct source *source = &tcp->socket.source;
    if (tcp->stage != TCP_STAGE_OPEN || !tcp->has_ended || !tcp->peer_has_ended)
        return;
    remember_ending(tcp, 0);
    if (source_next_tick(source, announce_close) != 0)
        source_wind_up(source, IO_CLOSE);
    close_descriptor(source);
}

void tcp_socket_end(struct tcp_socket *tcp)
{
    tcp->is_ending = true;
    if (tcp->has_ended || !tcp_output_is_idle(&tcp->output) || tcp->output.has_drained)
        return;
    /* A failure to shut down is ignored, since the next read reports a broken connection. */
    os_socket_shut_down(&tcp->socket.os);
    tcp->has_ended = true;
    close_if_both_have_ended(tcp);
}

static void on_readable(struct os_socket *socket, bool has_hung_up)
{
    struct tcp_socket *tcp = CONTAINER_OF(socket, struct tcp_socket, socket.os);
    tcp->is_readable = true;
    tcp->has_hung_up |= has_hung_up;
    source_ready(&tcp->socket.source);
}

void tcp_socket_start_reading(struct tcp_socket *tcp)
{
    if (tcp->stage != TCP_STAGE_OPEN || tcp->peer_has_ended)
        return;
    if (tcp->has_hung_up)
        on_readable(&tcp->socket.os, true);
    else
        os_socket_start_reading(&tcp->socket.os, on_readable);
}

static void reach_end(struct tcp_socket *tcp)
{
    struct source *source = &tcp->socket.source;
    tcp->peer_has_ended = true;
    os_socket_stop_reading(&tcp->socket.os);
    /* Our side ends in a task of its own, so that reactions to the peer's end may still write. */
    if (!tcp->is_ending)
        source_ready(source);
    settle_all(&tcp->reads, tcp_end_of_stream());
    source_emit(source, "end", floop_nothing());
    close_if_both_have_ended(tcp);
}

/* True if the socket should be read now. If nobody is reading, this peeks, so that the peer's end
 * or an error is noticed but no byte is lost. A failed peek sets `error`. */
static bool should_read(const struct tcp_socket *tcp, int *error)
{
    if (tcp->is_paused)
        return false;
    if (!list_is_empty(&tcp->reads) || source_is_heard(&tcp->socket.source, "data"))
        return true;
    if (tcp->is_pulled && !tcp->is_ending)
        return false;
    const ssize_t count = os_socket_peek(&tcp->socket.os);
    *error = count < 0 ? (int)count : 0;
    return count <= 0;
}

static void deliver(struct tcp_socket *tcp, floop_result bytes)
{
    /* After a full buffer there is probably more, so the next read does not wait for a poll. */
    tcp->is_readable = bytes.size == RECEIVE_SIZE || tcp->has_hung_up;
    if (tcp->is_readable)
        source_ready(&tcp->socket.source);
    if (!list_is_empty(&tcp->reads))
        settle_first(&tcp->reads, bytes);
    source_emit(&tcp->socket.source, "data", bytes);
}

static void take_input(struct tcp_socket *tcp)
{
    int error = 0;
    floop_result bytes = {0};
    tcp->is_readable = false;
    if (!should_read(tcp, &error)) {
        os_socket_stop_reading(&tcp->socket.os);
        return;
    }
    if (!error)
        error = socket_receive(&tcp->socket, &bytes, NULL);
    if (error == -EAGAIN)
        return;
    if (error)
        tcp_socket_destroy(tcp, error);
    else if (bytes.size == 0)
        reach_end(tcp);
    else
        deliver(tcp, bytes);
    result_release(bytes);
}

static void announce_drain(struct tcp_socket *tcp)
{
    struct source *source = &tcp->socket.source;
    tcp->output.has_drained = false;
    if (tcp->output.error) {
        tcp_socket_destroy(tcp, tcp->output.error);
        return;
    }
    if (tcp->is_readable || tcp->peer_has_ended)
        source_ready(source);
    /* If the program has written more since the output drained, this runs again when that is
     * sent. */
    if (!tcp_output_is_idle(&tcp->output))
        return;
    settle_all(&tcp->flushes, floop_nothing());
    source_emit(source, "drain", floop_nothing());
    if (tcp->stage == TCP_STAGE_OPEN && tcp->is_ending)
        tcp_socket_end(tcp);
}

static void run_socket(struct source *source)
{
    struct tcp_socket *tcp = tcp_of(source);
    if (tcp->stage == TCP_STAGE_FAILED)
        announce_error(tcp);
    else if (tcp->stage == TCP_STAGE_CLOSING)
        announce_close(source);
    else if (tcp->output.has_drained)
        announce_drain(tcp);
    else if (!tcp->peer_has_ended && tcp->is_readable)
        take_input(tcp);
    else if (tcp->peer_has_ended && !tcp->is_half_open)
        tcp_socket_end(tcp);
}

static void on_listener_added(struct source *source)
{
    tcp_socket_start_reading(tcp_of(source));
}

static const char *const events[] = {"data", "end", "drain", "error", "close", NULL};
const struct source_type tcp_socket_type = {"TCP socket",      events,          true, run_socket,
                                            on_listener_added, close_descriptor};

struct tcp_socket *tcp_socket_open(floop *loop, const char *call)
{
    struct tcp_socket *tcp = socket_open(loop, &tcp_socket_type, sizeof *tcp, call);
    if (!tcp)
        return NULL;
    list_init(&tcp->reads);
    list_init(&tcp->flushes);
    uv_tcp_init(poller_uv(io_poller(loop)), &tcp->socket.os.tcp);
    uv_unref(&tcp->socket.os.handle);
    return tcp;
}
