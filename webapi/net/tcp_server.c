/* TCP servers. They accept by themselves: with no free descriptor, uv_listen would drop every
 * waiting connection and say nothing. */
#include <poll.h>
#include <unistd.h>

#include <frameloop/tcp.h>

#include "webapi/net/tcp_socket.h"

enum {
    RETRY_MS = 100
};

struct tcp_server {
    struct socket socket;
    uv_poll_t poll;
    union address address;
    floop_id retry;
};

static struct tcp_server *server_of(struct source *source)
{
    return CONTAINER_OF(source, struct tcp_server, socket.source);
}

static void on_connection(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    source_ready(&CONTAINER_OF(poll, struct tcp_server, poll)->socket.source);
}

static void start_accepting(struct source *source)
{
    struct tcp_server *server = server_of(source);
    if (!source_is_delayed(source, server->retry) && !uv_is_active((uv_handle_t *)&server->poll))
        uv_poll_start(&server->poll, UV_READABLE, on_connection);
}

/* With no free descriptor, accept fails even if nobody is there. */
static bool has_visitor(const struct tcp_server *server)
{
    return poll(&(struct pollfd){.fd = socket_fd(&server->socket), .events = POLLIN}, 1, 0) != 0;
}

/* Returns 0 with the new socket in `id`, or an error code. */
static int accept_one(const struct tcp_server *server, floop_id *id)
{
    floop *loop = server->socket.source.loop;
    union address peer = {0};
    socklen_t size = sizeof peer;
    const int fd =
        accept4(socket_fd(&server->socket), &peer.any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0) {
        const int error = -errno;
        return error == -EAGAIN || has_visitor(server) ? error : -EAGAIN;
    }
    struct tcp_socket *tcp = tcp_socket_open(loop, "floop_tcp_listen");
    const int error = tcp ? uv_tcp_open(&tcp->socket.tcp, fd) : floop_last_error();
    if (!tcp || error) {
        close(fd);
        floop_cancel(loop, tcp ? tcp->socket.source.id : 0);
        return error;
    }
    tcp->socket.peer = peer;
    tcp_socket_start_reading(tcp);
    *id = tcp->socket.source.id;
    return 0;
}

static void back_off(struct tcp_server *server, int error)
{
    struct source *source = &server->socket.source;
    const struct address_label label = address_label(&server->address);
    server->retry = source_ready_after(source, RETRY_MS);
    if (server->retry)
        uv_poll_stop(&server->poll);
    source_emit(source, "error",
                floop_error(error, "cannot accept on %s: %s", label.text, floop_strerror(error)));
}

static void run_server(struct source *source)
{
    struct tcp_server *server = server_of(source);
    if (!source_is_heard(source, "connection")) {
        uv_poll_stop(&server->poll);
        return;
    }
    start_accepting(source);
    floop_id id = 0;
    const int error = accept_one(server, &id);
    if (!error) {
        source_ready(source);
        source_emit(source, "connection", floop_id_value(id));
    } else if (error != -EAGAIN && error != -ECONNABORTED) {
        back_off(server, error);
    }
}

static void close_server(struct source *source)
{
    struct tcp_server *server = server_of(source);
    floop_cancel(source->loop, server->retry);
    source_close_handle(source, (uv_handle_t *)&server->poll);
    source_close_handle(source, &server->socket.handle);
}

static void announce_listening(struct source *source)
{
    source_emit(source, "listening", floop_nothing());
}

static int start_listening(struct tcp_server *server, const union address *address,
                           const floop_tcp_listen_options *options)
{
    struct socket *socket = &server->socket;
    uv_loop_t *uv = &socket->source.loop->poller.uv;
    const bool ipv6_only = options->ipv6_only && address->any.sa_family == AF_INET6;
    int size = sizeof server->address;
    uv_tcp_init(uv, &socket->tcp);
    int error = uv_tcp_bind(&socket->tcp, &address->any, ipv6_only ? UV_TCP_IPV6ONLY : 0);
    /* libuv keeps "address in use" back until this call. */
    if (!error)
        error = uv_tcp_getsockname(&socket->tcp, &server->address.any, &size);
    if (!error && listen(socket_fd(socket), options->backlog ? options->backlog : INT_MAX) != 0)
        error = -errno;
    if (!error)
        error = uv_poll_init(uv, &server->poll, socket_fd(socket));
    if (error)
        return error;
    uv_unref((uv_handle_t *)&server->poll);
    return source_next_tick(&socket->source, announce_listening);
}

static int check_options(const floop_tcp_listen_options *options, const char *call)
{
    if (options->backlog < 0)
        return floop_fail(FLOOP_EINVAL, "%s: the backlog is negative", call);
    return floop_check_reserved(options->reserved, sizeof options->reserved, call);
}

floop_id floop_tcp_listen(floop *loop, const char *ip, int port,
                          const floop_tcp_listen_options *options)
{
    static const char *const events[] = {"listening", "connection", "error", NULL};
    static const struct source_type type = {"TCP server", events,          true,
                                            run_server,   start_accepting, close_server};
    static const floop_tcp_listen_options defaults;
    if (!options)
        options = &defaults;
    union address address;
    if (guard_admit(loop, __func__) || address_parse(&address, ip, port, __func__) ||
        check_options(options, __func__))
        return 0;
    struct tcp_server *server = socket_open(loop, &type, sizeof *server, __func__);
    if (!server)
        return 0;
    const int error = start_listening(server, &address, options);
    return error ? socket_abandon(&server->socket, error, "listen on", &address, __func__)
                 : server->socket.source.id;
}
