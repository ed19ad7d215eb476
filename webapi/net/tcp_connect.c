/* floop_tcp_connect: a look-up, and then one attempt for each address until one succeeds. */
#include <string.h>

#include <frameloop/tcp.h>

#include "webapi/net/resolver.h"
#include "webapi/net/tcp_socket.h"

/* An attempt to connect to one address. libuv calls back even if the attempt is cancelled, so it
 * may outlive its connector. */
struct attempt {
    uv_connect_t uv;
    struct connector *connector; /* It is NULL once the connector has ended. */
};

struct connector {
    struct request request;
    struct resolver *resolver; /* It is NULL if the host is an IP address. */
    struct attempt *attempt;   /* the attempt that is under way, or NULL */
    floop_id socket;           /* the last attempt's socket, until the promise takes it over */
    bool is_connected;
    int error;
    int port;
    char host[HOST_SIZE];
};

static struct connector *connector_of(struct request *request)
{
    return CONTAINER_OF(request, struct connector, request);
}

static void note_outcome(struct connector *connector, int error)
{
    connector->is_connected = !error;
    /* Of several addresses' errors, a refusal is kept: it tells the user more than "no route"
     * does. */
    if (connector->error != -ECONNREFUSED)
        connector->error = error;
    request_ready(&connector->request, error ? IO_PENDING : IO_POLL);
}

static void on_connected(uv_connect_t *uv, int status)
{
    struct attempt *attempt = CONTAINER_OF(uv, struct attempt, uv);
    if (attempt->connector) {
        attempt->connector->attempt = NULL;
        note_outcome(attempt->connector, status);
    }
    free(attempt);
}

static int begin_attempt(struct connector *connector, const union address *address)
{
    struct tcp_socket *tcp = tcp_socket_open(connector->request.loop, connector->request.call);
    if (!tcp)
        return floop_last_error();
    connector->socket = tcp->socket.source.id;
    tcp->socket.peer = *address;
    struct attempt *attempt = malloc(sizeof *attempt);
    if (!attempt)
        return FLOOP_ENOMEM;
    attempt->connector = connector;
    const int error =
        uv_tcp_connect(&attempt->uv, &tcp->socket.os.tcp, &address->any, on_connected);
    if (error)
        free(attempt);
    else
        connector->attempt = attempt;
    return error;
}

static void try_address(struct connector *connector, const union address *address)
{
    const int error = begin_attempt(connector, address);
    if (error)
        note_outcome(connector, error);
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
    const floop_id id = connector->socket;
    struct tcp_socket *tcp = source_find(request->loop, id, &tcp_socket_type);
    if (tcp && connector->is_connected) {
        connector->socket = 0;
        tcp_socket_start_reading(tcp);
        request_finish(request, floop_id_value(id));
        return;
    }
    floop_cancel(request->loop, id);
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
    if (connector->attempt)
        connector->attempt->connector = NULL;
    floop_cancel(request->loop, connector->socket);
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
