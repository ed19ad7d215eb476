/* UDP sockets. */
#include <stdlib.h>
#include <string.h>

#include <frameloop/udp.h>

#include "webapi/net/socket.h"

struct udp_socket {
    struct socket socket;
    int send_error; /* the error of a queued datagram, until "error" has reported it */
    union address unreached;
};

struct datagram {
    uv_udp_send_t uv;
    union address to;
    char bytes[];
};

static struct udp_socket *udp_of(struct source *source)
{
    return CONTAINER_OF(source, struct udp_socket, socket.source);
}

static void on_readable(struct os_socket *socket, bool has_hung_up)
{
    (void)has_hung_up;
    source_ready(&CONTAINER_OF(socket, struct socket, os)->source);
}

static void start_receiving(struct source *source)
{
    os_socket_start_reading(&udp_of(source)->socket.os, on_readable);
}

static void receive(struct socket *socket)
{
    floop_result message = {0};
    const int error = socket_receive(socket, &message, &socket->peer);
    if (!error) {
        source_ready(&socket->source);
        source_emit(&socket->source, "message", message);
        result_release(message);
    } else if (error != -EAGAIN) {
        source_emit(&socket->source, "error",
                    floop_error(error, "cannot receive a datagram: %s", floop_strerror(error)));
    }
}

static void run_socket(struct source *source)
{
    struct udp_socket *udp = udp_of(source);
    const int error = udp->send_error;
    if (error) {
        const struct address_label label = address_label(&udp->unreached);
        udp->send_error = 0;
        source_emit(source, "error",
                    floop_error(error, "cannot send to %s: %s", label.text, floop_strerror(error)));
    } else if (source_is_heard(source, "message")) {
        receive(&udp->socket);
    } else {
        os_socket_stop_reading(&udp->socket.os);
    }
}

static void close_socket(struct source *source)
{
    socket_close(&udp_of(source)->socket);
}

static const char *const events[] = {"message", "error", NULL};
static const struct source_type udp_type = {"UDP socket", events,          true,
                                            run_socket,   start_receiving, close_socket};

floop_id floop_udp_bind(floop *loop, const char *ip, int port, const floop_udp_options *options)
{
    static const floop_udp_options defaults;
    if (!options)
        options = &defaults;
    union address address;
    if (guard_admit(loop, __func__) || address_parse(&address, ip, port, __func__) ||
        floop_check_reserved(options->reserved, sizeof options->reserved, __func__))
        return 0;
    struct socket *socket = socket_open(loop, &udp_type, sizeof(struct udp_socket), __func__);
    if (!socket)
        return 0;
    uv_udp_init(poller_uv(io_poller(loop)), &socket->os.udp);
    uv_unref(&socket->os.handle);
    const bool ipv6_only = options->ipv6_only && address.any.sa_family == AF_INET6;
    int error = uv_udp_bind(&socket->os.udp, &address.any,
                            (options->reuse_address ? UV_UDP_REUSEADDR : 0U) |
                                (ipv6_only ? UV_UDP_IPV6ONLY : 0U));
    if (!error && options->broadcast)
        error = uv_udp_set_broadcast(&socket->os.udp, true);
    return error ? socket_abandon(socket, error, "bind to", &address, __func__) : socket->source.id;
}

static void on_sent(uv_udp_send_t *uv, int status)
{
    struct datagram *datagram = CONTAINER_OF(uv, struct datagram, uv);
    struct udp_socket *udp = CONTAINER_OF(uv->handle, struct udp_socket, socket.os.udp);
    if (status < 0) {
        udp->send_error = status;
        udp->unreached = datagram->to;
        io_ready(udp->socket.source.loop, udp->socket.source.id, IO_PENDING);
    }
    free(datagram);
}

static int queue_datagram(struct socket *socket, const union address *to, const void *bytes,
                          size_t size)
{
    struct datagram *datagram = malloc(sizeof *datagram + size);
    if (!datagram)
        return FLOOP_ENOMEM;
    datagram->to = *to;
    if (size > 0)
        memcpy(datagram->bytes, bytes, size);
    const uv_buf_t buffer = {.base = datagram->bytes, .len = size};
    const int error = uv_udp_send(&datagram->uv, &socket->os.udp, &buffer, 1, &to->any, on_sent);
    if (error)
        free(datagram);
    return error;
}

/* Each datagram's struct counts as well as its bytes, or empty datagrams could queue without
 * limit. */
static size_t queued_size(const struct socket *socket)
{
    return uv_udp_get_send_queue_size(&socket->os.udp) +
           uv_udp_get_send_queue_count(&socket->os.udp) * sizeof(struct datagram);
}

int floop_udp_send(floop *loop, floop_id socket, const char *ip, int port, const void *bytes,
                   size_t size)
{
    union address to;
    struct socket *found =
        guard_admit(loop, __func__) ? NULL : source_require(loop, socket, &udp_type, __func__);
    if (!found || address_parse(&to, ip, port, __func__) ||
        socket_check_send(found, bytes, size, queued_size(found), &to, __func__))
        return floop_last_error();
    const uv_buf_t buffer = {.base = (char *)bytes, .len = size};
    int outcome =
        size > UINT16_MAX ? -EMSGSIZE : uv_udp_try_send(&found->os.udp, &buffer, 1, &to.any);
    if (outcome == UV_EAGAIN)
        outcome = queue_datagram(found, &to, bytes, size);
    if (outcome >= 0)
        return 0;
    const struct address_label label = address_label(&to);
    return floop_fail(outcome, "%s: cannot send to %s: %s", __func__, label.text,
                      floop_strerror(outcome));
}
