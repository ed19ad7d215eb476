/* TCP echo beside bare libuv. One loop runs both ends of every connection, so that no client of
 * another kind sets the pace, and each end sends back what it gets. The two libraries take short
 * turns, so that both meet the same noise. */
#include <stdlib.h>
#include <uv.h>

#include "loopback.h"

enum {
    ROUNDS = 8,
    ROUND_MS = 80,
    LARGEST_MESSAGE = 32 * 1024
};

static const char message[LARGEST_MESSAGE];

struct workload {
    const char *name;
    size_t connections;
    size_t message_size;
};

struct tally {
    size_t accepted;
    size_t bytes;
    int64_t ns;
};

static void echo(floop *loop, const floop_event *event, void *data)
{
    struct tally *tally = data;
    tally->bytes += event->detail.size;
    bench_require(floop_tcp_write(loop, event->source, event->detail.bytes, event->detail.size) ==
                      0,
                  "%s", floop_last_error_message());
}

static void start_echo(floop *loop, floop_id socket, struct tally *tally)
{
    bench_require(floop_tcp_set_no_delay(loop, socket, true) == 0 &&
                      floop_on(loop, socket, "data", echo, tally),
                  "%s", floop_last_error_message());
}

static void welcome(floop *loop, const floop_event *event, void *data)
{
    struct tally *tally = data;
    start_echo(loop, event->detail.id, tally);
    tally->accepted++;
}

static floop *set_up_frameloop(const struct workload *workload, struct tally *tally)
{
    floop *loop = create_loop();
    floop_id *clients = bench_alloc(workload->connections, sizeof *clients);
    const int port = serve(loop, welcome, tally);
    for (size_t i = 0; i < workload->connections; i++) {
        clients[i] = floop_run_until(floop_tcp_connect(loop, "127.0.0.1", port, NULL)).id;
        start_echo(loop, clients[i], tally);
    }
    while (tally->accepted < workload->connections)
        floop_run_for(loop, 1);
    for (size_t i = 0; i < workload->connections; i++)
        floop_tcp_write(loop, clients[i], message, workload->message_size);
    free(clients);
    return loop;
}

/* libuv at its best: one static buffer, and writes that need no request. */
struct peer {
    uv_loop_t loop;
    uv_timer_t round;
    uv_tcp_t server;
    uv_tcp_t *sockets; /* the clients, then the accepted */
    size_t connections;
    struct tally tally;
};

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    static char bytes[64 * 1024];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void send_all(uv_stream_t *stream, const char *bytes, size_t size)
{
    const uv_buf_t buffer = uv_buf_init((char *)bytes, size);
    bench_require(uv_try_write(stream, &buffer, 1) == (int)size, "libuv's write fell short");
}

static void echo_libuv(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    struct peer *peer = stream->loop->data;
    bench_require(size >= 0, "libuv's read failed");
    peer->tally.bytes += size;
    if (size > 0)
        send_all(stream, buffer->base, size);
}

static void start_echo_libuv(uv_tcp_t *socket)
{
    bench_require(uv_tcp_nodelay(socket, 1) == 0 &&
                      uv_read_start((uv_stream_t *)socket, lend_buffer, echo_libuv) == 0,
                  "libuv cannot read");
}

static void welcome_libuv(uv_stream_t *server, int status)
{
    struct peer *peer = server->loop->data;
    uv_tcp_t *socket = &peer->sockets[peer->connections + peer->tally.accepted++];
    uv_tcp_init(server->loop, socket);
    bench_require(status == 0 && uv_accept(server, (uv_stream_t *)socket) == 0, "accept failed");
    start_echo_libuv(socket);
}

static void set_up_libuv(const struct workload *workload, struct peer *peer)
{
    struct sockaddr_in address;
    int size = sizeof address;
    peer->connections = workload->connections;
    peer->sockets = bench_alloc(2 * workload->connections, sizeof *peer->sockets);
    uv_loop_init(&peer->loop);
    peer->loop.data = peer;
    uv_timer_init(&peer->loop, &peer->round);
    uv_tcp_init(&peer->loop, &peer->server);
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_bind(&peer->server, (struct sockaddr *)&address, 0);
    uv_listen((uv_stream_t *)&peer->server, SOMAXCONN, welcome_libuv);
    uv_tcp_getsockname(&peer->server, (struct sockaddr *)&address, &size);
    for (size_t i = 0; i < workload->connections; i++) {
        uv_tcp_init(&peer->loop, &peer->sockets[i]);
        uv_tcp_open(&peer->sockets[i], connect_plain(ntohs(address.sin_port)));
        start_echo_libuv(&peer->sockets[i]);
        while (peer->tally.accepted <= i)
            uv_run(&peer->loop, UV_RUN_ONCE);
    }
    for (size_t i = 0; i < workload->connections; i++)
        send_all((uv_stream_t *)&peer->sockets[i], message, workload->message_size);
}

static void end_round(uv_timer_t *timer)
{
    uv_stop(timer->loop);
}

static void close_handle(uv_handle_t *handle, void *data)
{
    uv_close(handle, NULL);
}

static void tear_down_libuv(struct peer *peer)
{
    uv_walk(&peer->loop, close_handle, NULL);
    uv_run(&peer->loop, UV_RUN_DEFAULT);
    uv_loop_close(&peer->loop);
    free(peer->sockets);
}

static void report(const struct workload *workload, const char *subject, const struct tally *tally)
{
    const struct bench_row row = {
        .table = IO_TABLE,
        .name = workload->name,
        .unit = "thousand/s",
        .higher_is_better = true,
    };
    const double round_trips = (double)tally->bytes / (double)workload->message_size / 2;
    bench_require(round_trips > (double)workload->connections, "%s echoed too little", subject);
    bench_report(&row, subject, round_trips / (double)tally->ns * 1e6);
}

static void measure(const struct workload *workload)
{
    struct tally ours = {0};
    struct peer peer = {0};
    floop *loop = set_up_frameloop(workload, &ours);
    set_up_libuv(workload, &peer);
    for (int round = 0; round < ROUNDS; round++) {
        const int64_t start = bench_now_ns();
        floop_run_for(loop, ROUND_MS);
        const int64_t middle = bench_now_ns();
        uv_update_time(&peer.loop);
        uv_timer_start(&peer.round, end_round, ROUND_MS, 0);
        uv_run(&peer.loop, UV_RUN_DEFAULT);
        ours.ns += middle - start;
        peer.tally.ns += bench_now_ns() - middle;
    }
    report(workload, BENCH_FRAMELOOP, &ours);
    report(workload, "libuv", &peer.tally);
    tear_down_libuv(&peer);
    floop_destroy(loop);
}

int main(void)
{
    allow_descriptors(4000);
    measure(&(struct workload){"TCP echo of 64 bytes, 1 connection", 1, 64});
    measure(&(struct workload){"TCP echo of 64 bytes, 1,000 connections", 1000, 64});
    measure(&(struct workload){"TCP echo of 32 KiB, 1 connection", 1, LARGEST_MESSAGE});
    return 0;
}
