/* Where a socket's callbacks run. The sockets are real, on loopback. */
#include "example.h"
#include "narrate.h"

#define LOOPBACK "127.0.0.1"

static floop_id server, client;

/* Starts the server, and returns its port. */
static int listen_on_any_port(floop *loop)
{
    floop_address address = {0};
    server = floop_tcp_listen(loop, LOOPBACK, 0, NULL);
    if (!server || floop_local_address(loop, server, &address) < 0)
        give_up(loop, floop_last_error_message());
    return address.port;
}

/* Connects `client` to a new server, and returns the other end. */
static floop_id connect_pair(floop *loop)
{
    const int port = listen_on_any_port(loop);
    const floop_result connected = floop_run_until(floop_tcp_connect(loop, LOOPBACK, port, NULL));
    if (connected.error) {
        give_up(loop, connected.message);
        return 0;
    }
    client = connected.id;
    floop_target *events = floop_source_target(loop, server);
    const floop_id peer = floop_run_until(floop_next_event(events, "connection", NULL)).id;
    floop_cancel(loop, server);
    return peer;
}

static void on_connection(floop *loop, const floop_event *event, void *data)
{
    on_event(loop, event, NULL);
    floop_cancel(loop, event->detail.id);
    floop_cancel(loop, server);
}

static floop_result hang_up(floop *loop, floop_result socket, void *data)
{
    floop_cancel(loop, socket.id);
    return floop_nothing();
}

static void listening(floop *loop)
{
    say(loop, "listens, then adds the listeners, then connects");
    const int port = listen_on_any_port(loop);
    floop_on(loop, server, "connection", on_connection, NULL);
    floop_on(loop, server, "listening", on_event, NULL);
    floop_then(floop_tcp_connect(loop, LOOPBACK, port, NULL), hang_up, on_result, NULL);
}

static void refused(floop *loop)
{
    const int port = listen_on_any_port(loop);
    floop_cancel(loop, server);
    say(loop, "connects to a server that has just closed");
    floop_then(floop_tcp_connect(loop, LOOPBACK, port, NULL), hang_up, on_result, NULL);
}

static void destroy(floop *loop)
{
    floop_keep_alive(loop, connect_pair(loop), false);
    floop_on(loop, client, "close", on_event, NULL);
    say(loop, "destroys a socket, and then asks for an immediate");
    floop_tcp_destroy(loop, client);
    floop_set_immediate(loop, on_immediate, NULL);
}

static void on_end(floop *loop, const floop_event *event, void *data)
{
    say(loop, "both sides have ended; asks for an immediate");
    floop_set_immediate(loop, on_immediate, NULL);
}

static void end(floop *loop)
{
    const floop_id peer = connect_pair(loop);
    floop_on(loop, client, "end", on_end, NULL);
    floop_on(loop, client, "close", on_event, NULL);
    say(loop, "ends both sides of a connection");
    floop_tcp_end(loop, client);
    floop_tcp_end(loop, peer);
    floop_keep_alive(loop, peer, false);
}

static void on_data(floop *loop, const floop_event *event, void *data)
{
    say(loop, "works on the data for 4 ms; more is already waiting");
    floop_tcp_write(loop, client, "more", 4);
    work_for(loop, 4);
}

static void stop_flood(floop *loop, void *data)
{
    say(loop, "the timeout runs, and ends the flood");
    floop_cancel(loop, client);
}

static void first_frame(floop *loop, const floop_frame *frame, void *data)
{
    on_frame(loop, frame, NULL);
    floop_request_animation_frame(loop, on_frame, NULL);
}

static void flood(floop *loop)
{
    const floop_id peer = connect_pair(loop);
    floop_keep_alive(loop, peer, false);
    say(loop, "floods a socket; asks for two frames, and a timeout of 22 ms");
    floop_on(loop, peer, "data", on_data, NULL);
    floop_tcp_write(loop, client, "first", 5);
    floop_request_animation_frame(loop, first_frame, NULL);
    floop_set_timeout(loop, stop_flood, 22, NULL);
}

const struct example socket_examples[] = {
    {.name = "listening",
     .rule = "\"listening\" is fired through a tick, so a listener added later hears it first.",
     .start = listening},
    {.name = "refused",
     .rule = "A refused connection is reported in the pending phase.",
     .start = refused},
    {.name = "destroy",
     .rule = "A destroyed socket closes in the close phase, after immediates.",
     .start = destroy},
    {.name = "end", .rule = "A socket that ends in good order closes in a tick.", .start = end},
    {.name = "flood",
     .rule = "Poll has a time limit, so a busy socket cannot starve timers and frames.",
     .start = flood},
    {0},
};
