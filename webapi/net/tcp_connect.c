/* floop_tcp_connect: a look-up, and then one attempt for each address until one succeeds. */
#include <string.h>

#include <frameloop/tcp.h>

#include "webapi/net/resolver.h"
#include "webapi/net/tcp_socket.h"
#include "webapi/stream/reading.h"

struct connector {
    struct request request;
    struct resolver *resolver; /* It is NULL if the host is an IP address. */
    struct channel *channel;   /* the last attempt's socket, or NULL */
    union address address;     /* where that attempt went */
    bool is_connected;
    int error;
    int port;
    char host[HOST_SIZE];
};

static struct connector *connector_of(struct request *request)
{
    return CONTAINER_OF(request, struct connector, request);
}

/* Of several addresses' errors, the one that tells most is kept. A refusal tells more than "no
 * route", but an address that could not be tried may be the one that would have answered. */
static int weight_of(int error)
{
    if (error == -ENOMEM || error == -EMFILE || error == -ENFILE)
        return 2;
    return error == -ECONNREFUSED;
}

static void note_outcome(struct connector *connector, int error)
{
    connector->is_connected = !error;
    if (weight_of(error) >= weight_of(connector->error))
        connector->error = error;
    request_ready(&connector->request, error ? IO_PENDING : IO_POLL);
}

static void on_connected(void *data, unsigned events)
{
    (void)events;
    struct connector *connector = data;
    channel_watch(connector->channel, 0);
    note_outcome(connector, socket_connect_error(connector->channel));
}

static void try_address(struct connector *connector, const union address *address)
{
    connector->address = *address;
    const int error =
        socket_connect(io_poller(connector->request.loop), address, &connector->channel);
    if (error) {
        note_outcome(connector, error);
        return;
    }
    channel_set_listener(connector->channel, on_connected, connector);
    channel_watch(connector->channel, CHANNEL_WRITABLE);
}

static floop_result failure(const struct connector *connector)
{
    if (connector->resolver && connector->resolver->error)
        return resolver_error(connector->host, connector->resolver->error);
    const int code = connector->error ? connector->error : FLOOP_EABORTED;
    return floop_error(code,
                       strchr(connector->host, ':') ? "cannot connect to [%s]:%d: %s"
                                                    : "cannot connect to %s:%d: %s",
                       connector->host, connector->port, floop_strerror(code));
}

static void take_step(struct request *request)
{
    struct connector *connector = connector_of(request);
    struct channel *channel = connector->channel;
    connector->channel = NULL;
    if (connector->is_connected) {
        struct stream *stream =
            tcp_socket_open(request->loop, channel, &connector->address, request->call);
        if (stream)
            stream_start_reading(stream);
        request_finish(request, stream ? floop_id_value(stream->source.id) : result_last_error());
        return;
    }
    channel_close(channel);
    union address address;
    if (connector->resolver && resolver_next(connector->resolver, &address)) {
        address_set_port(&address, connector->port);
        try_address(connector, &address);
    } else {
        request_finish(request, failure(connector));
    }
}

static void end_connector(struct request *request)
{
    struct connector *connector = connector_of(request);
    channel_close(connector->channel);
    resolver_release(connector->resolver);
    request_free(request);
}

floop_promise *floop_tcp_connect(floop *loop, const char *host, int port, floop_signal *signal)
{
    static const struct request_type type = {take_step, NULL, end_connector};
    if (guard_admit(loop, __func__))
        return NULL;
    if (resolver_check_host(host, __func__) || address_check_port(port, __func__))
        return promise_refused(loop, __func__);
    floop_promise *promise;
    struct connector *connector =
        request_begin(loop, &type, sizeof *connector, signal, &promise, __func__);
    if (!connector)
        return promise;
    memcpy(connector->host, host, strlen(host) + 1);
    connector->port = port;
    union address address;
    if (address_from_literal(&address, host, port)) {
        try_address(connector, &address);
        return promise;
    }
    connector->resolver = resolver_start(&connector->request, host);
    if (!connector->resolver)
        request_finish(&connector->request, result_last_error());
    return promise;
}
