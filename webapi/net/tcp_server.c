/* TCP servers. */
#include <limits.h>

#include <frameloop/tcp.h>

#include "webapi/net/tcp_socket.h"

enum {
    RETRY_MS = 100
};

struct tcp_server {
    struct socket socket;
    struct acceptor *acceptor;
    union address address;
    floop_id retry;
};

static struct tcp_server *server_of(struct source *source)
{
    return CONTAINER_OF(source, struct tcp_server, socket.source);
}

static void on_visitor(void *source)
{
    source_ready(source);
}

static void start_accepting(struct source *source)
{
    struct tcp_server *server = server_of(source);
    if (!source_is_delayed(source, server->retry))
        acceptor_watch(server->acceptor, true);
}

/* Returns 0 with the new socket in `id`, or an error code. */
static int accept_one(const struct tcp_server *server, floop_id *id)
{
    floop *loop = server->socket.source.loop;
    union address peer = {0};
    uv_os_sock_t connection;
    int error = acceptor_take(server->acceptor, &connection, &peer);
    if (error)
        return error;
    struct tcp_socket *tcp = tcp_socket_open(loop, "floop_tcp_listen");
    error = tcp ? uv_tcp_open(&tcp->socket.os.tcp, connection) : floop_last_error();
    if (!tcp || error) {
        acceptor_discard(connection);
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
        acceptor_watch(server->acceptor, false);
    source_emit(source, "error",
                floop_error(error, "cannot accept on %s: %s", label.text, floop_strerror(error)));
}

static void run_server(struct source *source)
{
    struct tcp_server *server = server_of(source);
    if (!source_is_heard(source, "connection")) {
        acceptor_watch(server->acceptor, false);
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
    if (server->acceptor)
        acceptor_close(server->acceptor);
    socket_close(&server->socket);
}

static void announce_listening(struct source *source)
{
    source_emit(source, "listening", floop_nothing());
}

static int start_listening(struct tcp_server *server, const union address *address,
                           const floop_tcp_listen_options *options)
{
    struct socket *socket = &server->socket;
    const bool ipv6_only = options->ipv6_only && address->any.sa_family == AF_INET6;
    int size = sizeof server->address;
    uv_tcp_init(poller_uv(io_poller(socket->source.loop)), &socket->os.tcp);
    int error = uv_tcp_bind(&socket->os.tcp, &address->any, ipv6_only ? UV_TCP_IPV6ONLY : 0);
    /* uv_tcp_bind does not report "address in use". libuv keeps that error for this call. */
    if (!error)
        error = uv_tcp_getsockname(&socket->os.tcp, &server->address.any, &size);
    if (!error)
        error = acceptor_open(&socket->os, options->backlog ? options->backlog : INT_MAX,
                              on_visitor, &socket->source, &server->acceptor);
    return error ? error : source_next_tick(&socket->source, announce_listening);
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
