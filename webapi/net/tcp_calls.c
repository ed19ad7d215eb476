/* The program's calls on a TCP socket. */
#include <frameloop/tcp.h>

#include "webapi/net/tcp_endings.h"
#include "webapi/net/tcp_socket.h"

static int fail_with_connection_error(const union address *peer, int code, const char *call)
{
    const floop_result error = tcp_connection_error(peer, code);
    floop_fail(code, "%s: %s", call, error.message);
    result_discard(error);
    return code;
}

static int fail_with_socket_error(const struct tcp_socket *tcp, const char *call)
{
    return fail_with_connection_error(&tcp->socket.peer, tcp->error, call);
}

static struct tcp_socket *require_socket(floop *loop, floop_id id, const char *call)
{
    if (guard_admit(loop, call))
        return NULL;
    struct tcp_socket *tcp = source_require(loop, id, &tcp_socket_type, call);
    const struct tcp_ending *ending = tcp ? NULL : tcp_endings_find(loop, id);
    if (ending && ending->error)
        fail_with_connection_error(&ending->peer, ending->error, call);
    return tcp;
}

/* True if both sides have ended with no error. Such a socket's id stays live until the next-tick
 * that fires "close", and after that its ending may be remembered. */
static bool has_closed_in_order(floop *loop, floop_id id)
{
    const struct tcp_socket *tcp = source_find(loop, id, &tcp_socket_type);
    if (tcp)
        return tcp->has_ended && tcp->peer_has_ended && !tcp->error;
    const struct tcp_ending *ending = tcp_endings_find(loop, id);
    return ending && !ending->error;
}

static int check_open(const struct tcp_socket *tcp, const char *call)
{
    if (tcp->stage == TCP_STAGE_OPEN)
        return 0;
    return tcp->error ? fail_with_socket_error(tcp, call)
                      : floop_fail(FLOOP_ESTALE, "%s: the TCP socket has closed", call);
}

static struct tcp_socket *require_open(floop *loop, floop_id id, const char *call)
{
    struct tcp_socket *tcp = require_socket(loop, id, call);
    return tcp && check_open(tcp, call) == 0 ? tcp : NULL;
}

int floop_tcp_write(floop *loop, floop_id socket, const void *bytes, size_t size)
{
    struct tcp_socket *tcp = require_socket(loop, socket, __func__);
    if (!tcp)
        return floop_last_error();
    if (tcp->is_ending && !tcp->error)
        return floop_fail(-EPIPE, "%s: our side of the socket has ended", __func__);
    if (check_open(tcp, __func__) ||
        socket_check_send(&tcp->socket, bytes, size, tcp_output_size(&tcp->output),
                          &tcp->socket.peer, __func__))
        return floop_last_error();
    if (tcp_output_write(&tcp->output, &tcp->socket, bytes, size) == 0)
        return 0;
    if (!tcp->output.error)
        return fail_no_memory(__func__);
    tcp_socket_destroy(tcp, tcp->output.error);
    return fail_with_socket_error(tcp, __func__);
}

size_t floop_tcp_queued(floop *loop, floop_id socket)
{
    const struct tcp_socket *tcp =
        guard_thread(loop, __func__) ? NULL : source_find(loop, socket, &tcp_socket_type);
    return tcp && tcp->stage == TCP_STAGE_OPEN ? tcp_output_size(&tcp->output) : 0;
}

static void fulfil_flush(struct request *request)
{
    request_finish(request, floop_nothing());
}

static void end_wait(struct request *request)
{
    list_remove(&CONTAINER_OF(request, struct tcp_wait, request)->link);
    request_free(request);
}

static struct tcp_wait *begin_wait(floop *loop, floop_signal *signal, floop_promise **promise,
                                   const char *call)
{
    static const struct request_type type = {fulfil_flush, NULL, end_wait};
    struct tcp_wait *wait = request_begin(loop, &type, sizeof *wait, signal, promise, call);
    if (wait)
        list_init(&wait->link);
    return wait;
}

floop_promise *floop_tcp_flush(floop *loop, floop_id socket, floop_signal *signal)
{
    if (guard_admit(loop, __func__))
        return NULL;
    const bool has_closed = has_closed_in_order(loop, socket);
    struct tcp_socket *tcp = has_closed ? NULL : require_open(loop, socket, __func__);
    if (!tcp && !has_closed)
        return promise_refused(loop, __func__);
    floop_promise *promise;
    struct tcp_wait *wait = begin_wait(loop, signal, &promise, __func__);
    if (!wait)
        return promise;
    if (has_closed || (tcp_output_is_idle(&tcp->output) && !tcp->output.error))
        request_ready(&wait->request, IO_PENDING);
    else
        list_append(&tcp->flushes, &wait->link);
    return promise;
}

floop_promise *floop_tcp_read(floop *loop, floop_id socket, floop_signal *signal)
{
    if (guard_admit(loop, __func__))
        return NULL;
    const bool has_closed = has_closed_in_order(loop, socket);
    struct tcp_socket *tcp = has_closed ? NULL : require_socket(loop, socket, __func__);
    const bool is_at_end = has_closed || (tcp && tcp->peer_has_ended);
    if (!is_at_end && (!tcp || check_open(tcp, __func__)))
        return promise_refused(loop, __func__);
    floop_promise *promise;
    struct tcp_wait *wait = begin_wait(loop, signal, &promise, __func__);
    if (!wait)
        return promise;
    if (is_at_end) {
        request_finish(&wait->request, tcp_end_of_stream());
    } else {
        list_append(&tcp->reads, &wait->link);
        tcp->is_pulled = true;
        tcp_socket_start_reading(tcp);
    }
    return promise;
}

int floop_tcp_pause(floop *loop, floop_id socket, bool paused)
{
    struct tcp_socket *tcp = require_open(loop, socket, __func__);
    if (!tcp)
        return floop_last_error();
    tcp->is_paused = paused;
    if (!paused)
        tcp_socket_start_reading(tcp);
    return 0;
}

int floop_tcp_end(floop *loop, floop_id socket)
{
    if (guard_admit(loop, __func__))
        return floop_last_error();
    if (has_closed_in_order(loop, socket))
        return 0;
    struct tcp_socket *tcp = require_socket(loop, socket, __func__);
    if (!tcp || (!tcp->is_ending && check_open(tcp, __func__)))
        return floop_last_error();
    if (tcp->is_ending)
        return 0;
    tcp_socket_start_reading(tcp);
    tcp_socket_end(tcp);
    return 0;
}

int floop_tcp_destroy(floop *loop, floop_id socket)
{
    /* Clean-up code makes this call, so it succeeds on a socket that has closed, and during
     * floop_destroy. */
    const int error = loop ? guard_owner_settles(loop, __func__) : fail_null(__func__, "loop");
    if (error || !callback_find(loop, socket).record)
        return error;
    struct tcp_socket *tcp = source_require(loop, socket, &tcp_socket_type, __func__);
    if (!tcp)
        return floop_last_error();
    if (tcp->stage == TCP_STAGE_OPEN)
        tcp_socket_destroy(tcp, 0);
    return 0;
}

int floop_tcp_set_no_delay(floop *loop, floop_id socket, bool no_delay)
{
    struct tcp_socket *tcp = require_open(loop, socket, __func__);
    if (!tcp)
        return floop_last_error();
    const int error = uv_tcp_nodelay(&tcp->socket.os.tcp, no_delay);
    return error ? floop_fail(error, "%s: %s", __func__, floop_strerror(error)) : 0;
}

int floop_tcp_set_half_open(floop *loop, floop_id socket, bool half_open)
{
    struct tcp_socket *tcp = require_open(loop, socket, __func__);
    if (!tcp)
        return floop_last_error();
    tcp->is_half_open = half_open;
    if (tcp->peer_has_ended)
        source_ready(&tcp->socket.source);
    return 0;
}
