/* Servers, for TCP and for sockets that are named by a path. */
#include <limits.h>

#include <frameloop/ipc.h>
#include <frameloop/tcp.h>

#include "webapi/net/ipc.h"
#include "webapi/net/socket.h"
#include "webapi/net/tcp_socket.h"
#include "webapi/stream/reading.h"

enum {
    RETRY_MS = 100
};

struct server {
    struct socket socket;
    struct stream_label place;
    floop_id retry;
};

static struct server *server_of(struct source *source)
{
    return CONTAINER_OF(source, struct server, socket.source);
}

static void start_accepting(struct source *source)
{
    struct server *server = server_of(source);
    if (!source_is_delayed(source, server->retry))
        channel_watch(server->socket.channel, CHANNEL_READABLE);
}

/* Returns 0 with the new stream in `id`, or an error code. */
static int accept_one(const struct server *server, floop_id *id)
{
    floop *loop = server->socket.source.loop;
    const bool is_tcp = server->socket.source.type->is_socket;
    union address peer = {0};
    struct channel *channel = NULL;
    const int error = socket_accept(server->socket.channel, is_tcp ? &peer : NULL, &channel);
    if (error)
        return error;
    struct stream *stream =
        is_tcp ? tcp_socket_open(loop, channel, &peer, "floop_tcp_listen")
               : pipe_stream_open(loop, channel,
                                  stream_label_format("a connection on %s", server->place.text),
                                  "floop_ipc_listen");
    if (!stream)
        return floop_last_error();
    stream_start_reading(stream);
    *id = stream->source.id;
    return 0;
}

static void back_off(struct server *server, int error)
{
    struct source *source = &server->socket.source;
    server->retry = source_ready_after(source, RETRY_MS);
    if (server->retry)
        channel_watch(server->socket.channel, 0);
    source_emit(
        source, "error",
        floop_error(error, "cannot accept on %s: %s", server->place.text, floop_strerror(error)));
}

static void run_server(struct source *source)
{
    struct server *server = server_of(source);
    if (!source_is_heard(source, "connection")) {
        channel_watch(server->socket.channel, 0);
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
    floop_cancel(source->loop, server_of(source)->retry);
    channel_close(server_of(source)->socket.channel);
}

static void announce_listening(struct source *source)
{
    source_emit(source, "listening", floop_nothing());
}

static const char *const events[] = {"listening", "connection", "error", NULL};

static floop_id open_server(floop *loop, const struct source_type *type, struct channel *channel,
                            const char *place, const char *call)
{
    struct server *server = socket_open(loop, type, sizeof *server, channel, call);
    if (!server)
        return 0;
    struct source *source = &server->socket.source;
    server->place = stream_label_format("%s", place);
    const int error = source_next_tick(source, announce_listening);
    if (!error)
        return source->id;
    floop_cancel(loop, source->id);
    return socket_refuse(error, "listen on", place, call);
}

static int check_backlog(int backlog, const char *call)
{
    return backlog < 0 ? floop_fail(FLOOP_EINVAL, "%s: the backlog is negative", call) : 0;
}

static int backlog_or_most(int backlog)
{
    return backlog ? backlog : INT_MAX;
}

floop_id floop_tcp_listen(floop *loop, const char *ip, int port,
                          const floop_tcp_listen_options *options)
{
    static const struct source_type type = {"TCP server", events,          true,
                                            run_server,   start_accepting, close_server};
    static const floop_tcp_listen_options defaults;
    if (!options)
        options = &defaults;
    union address address;
    if (guard_admit(loop, __func__) || address_parse(&address, ip, port, __func__) ||
        check_backlog(options->backlog, __func__) ||
        floop_check_reserved(options->reserved, sizeof options->reserved, __func__))
        return 0;
    struct channel *channel = NULL;
    const int error =
        socket_listen(io_poller(loop), &address, (struct binding){.ipv6_only = options->ipv6_only},
                      backlog_or_most(options->backlog), &channel);
    if (!error)
        socket_local_address(channel, &address);
    const struct address_label place = address_label(&address);
    return error ? socket_refuse(error, "listen on", place.text, __func__)
                 : open_server(loop, &type, channel, place.text, __func__);
}

floop_id floop_ipc_listen(floop *loop, const char *path, const floop_ipc_listen_options *options)
{
    static const struct source_type type = {"local server", events,          false,
                                            run_server,     start_accepting, close_server};
    static const floop_ipc_listen_options defaults;
    if (!options)
        options = &defaults;
    if (guard_admit(loop, __func__) || ipc_check_path(path, __func__) ||
        check_backlog(options->backlog, __func__) ||
        floop_check_reserved(options->reserved, sizeof options->reserved, __func__))
        return 0;
    struct channel *channel = NULL;
    const int error =
        local_socket_listen(io_poller(loop), path, backlog_or_most(options->backlog), &channel);
    return error ? socket_refuse(error, "listen on", path, __func__)
                 : open_server(loop, &type, channel, path, __func__);
}
