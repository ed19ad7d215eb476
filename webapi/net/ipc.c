#include "webapi/net/ipc.h"

#include <string.h>

#include <frameloop/ipc.h>
#include <frameloop/timers.h>

#include "scheduler/platform/sockets.h"
#include "webapi/stream/channel_stream.h"
#include "webapi/stream/reading.h"

/* The system does not tell when a full backlog has room again, so we ask, less and less often. */
enum {
    LONGEST_RETRY_MS = 128
};

struct local_connector {
    struct request request;
    struct channel *channel;
    int error;
    floop_id retry;
    int retry_ms;
    char *resolved; /* For retries, which may come after a change of directory. It may be NULL. */
    char path[];
};

static struct local_connector *connector_of(struct request *request)
{
    return CONTAINER_OF(request, struct local_connector, request);
}

int ipc_check_path(const char *path, const char *call)
{
    if (!path)
        return fail_null(call, "path");
    if (!*path)
        return floop_fail(FLOOP_EINVAL, "%s: the path is empty", call);
    if (strlen(path) > local_socket_longest_path())
        return floop_fail(-ENAMETOOLONG,
                          "%s: a socket's path is too long at %zu bytes, past the "
                          "system's limit of %zu: %s",
                          call, strlen(path), local_socket_longest_path(), path);
    return 0;
}

static void attempt(floop *loop, void *data)
{
    struct local_connector *connector = data;
    const char *path = connector->resolved ? connector->resolved : connector->path;
    connector->error = local_socket_connect(io_poller(loop), path, &connector->channel);
    if (connector->error == -EAGAIN) {
        if (!connector->resolved)
            connector->resolved = local_socket_resolve(path);
        if (connector->retry_ms < LONGEST_RETRY_MS)
            connector->retry_ms = 2 * connector->retry_ms + 1;
        connector->retry = floop_set_timeout_named(loop, connector->request.call, attempt,
                                                   connector->retry_ms, connector);
        if (connector->retry)
            return;
        connector->error = floop_last_error();
    }
    request_ready(&connector->request, connector->error ? IO_PENDING : IO_POLL);
}

static void conclude(struct request *request)
{
    struct local_connector *connector = connector_of(request);
    if (connector->error) {
        request_finish(request, floop_error(connector->error, "cannot connect to %s: %s",
                                            connector->path, floop_strerror(connector->error)));
        return;
    }
    struct stream *stream = pipe_stream_open(
        request->loop, connector->channel,
        stream_label_format("the connection to %s", connector->path), request->call);
    connector->channel = NULL;
    if (stream)
        stream_start_reading(stream);
    request_finish(request, stream ? floop_id_value(stream->source.id) : result_last_error());
}

static void end_connector(struct request *request)
{
    struct local_connector *connector = connector_of(request);
    floop_cancel(request->loop, connector->retry);
    channel_close(connector->channel);
    free(connector->resolved);
    request_free(request);
}

floop_promise *floop_ipc_connect(floop *loop, const char *path, floop_signal *signal)
{
    static const struct request_type type = {conclude, NULL, end_connector};
    if (guard_admit(loop, __func__))
        return NULL;
    if (ipc_check_path(path, __func__))
        return promise_refused(loop, __func__);
    const size_t size = strlen(path) + 1;
    floop_promise *promise;
    struct local_connector *connector =
        request_begin(loop, &type, sizeof *connector + size, signal, &promise, __func__);
    if (connector) {
        memcpy(connector->path, path, size);
        attempt(loop, connector);
    }
    return promise;
}
