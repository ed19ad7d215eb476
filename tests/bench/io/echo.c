/* TCP echo beside bare libuv. One loop runs both ends of every connection, so that no client of
 * another kind sets the pace, and each end sends back what it gets. The two libraries take short
 * turns, so that both meet the same noise. libuv has a process of its own, which halves the
 * descriptors that one process needs. */
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "loopback.h"

enum {
    ROUND_MS = 40,
    TOTAL_MS = 1000,
    MOST_CONNECTIONS = 8000,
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

/* The peer's process: it says when it is set up, and then runs one round for each byte that comes.
 * Each answer is its tally so far. */
static void serve_turns(const struct workload *workload, int line)
{
    struct peer peer = {0};
    set_up_libuv(workload, &peer);
    char turn;
    while (write(line, &peer.tally, sizeof peer.tally) > 0 && read(line, &turn, 1) == 1) {
        const int64_t start = bench_now_ns();
        uv_update_time(&peer.loop);
        uv_timer_start(&peer.round, end_round, ROUND_MS, 0);
        uv_run(&peer.loop, UV_RUN_DEFAULT);
        peer.tally.ns += bench_now_ns() - start;
    }
}

/* Returns the socket on which the peer is given its turns. */
static int start_peer(const struct workload *workload)
{
    int line[2];
    bench_require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, line) == 0, "cannot make sockets");
    const pid_t child = fork();
    bench_require(child >= 0, "cannot fork");
    close(line[child == 0 ? 0 : 1]);
    if (child > 0)
        return line[0];
    serve_turns(workload, line[1]);
    _exit(0);
}

static struct tally await_peer(int line)
{
    struct tally tally;
    bench_require(read(line, &tally, sizeof tally) == sizeof tally, "libuv's process has failed");
    return tally;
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
    const int line = start_peer(workload);
    struct tally theirs = await_peer(line);
    struct tally ours = {0};
    floop *loop = set_up_frameloop(workload, &ours);
    /* libuv overruns its turn by up to 48 full polls, so ours lasts as long as libuv's did. */
    while (theirs.ns < TOTAL_MS * INT64_C(1000000)) {
        const int64_t before = theirs.ns;
        bench_require(write(line, "", 1) == 1, "libuv's process has failed");
        theirs = await_peer(line);
        const int64_t start = bench_now_ns();
        floop_run_for(loop, (double)(theirs.ns - before) / 1e6);
        ours.ns += bench_now_ns() - start;
    }
    report(workload, BENCH_FRAMELOOP, &ours);
    report(workload, "libuv", &theirs);
    floop_destroy(loop);
    close(line);
    wait(NULL);
}

int main(void)
{
    allow_descriptors(2 * MOST_CONNECTIONS);
    measure(&(struct workload){"TCP echo of 64 bytes, 1 connection", 1, 64});
    measure(&(struct workload){"TCP echo of 64 bytes, 1,000 connections", 1000, 64});
    measure(&(struct workload){"TCP echo of 64 bytes, 8,000 connections", MOST_CONNECTIONS, 64});
    measure(&(struct workload){"TCP echo of 32 KiB, 1 connection", 1, LARGEST_MESSAGE});
    return 0;
}
