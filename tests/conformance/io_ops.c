/* Ops that do real I/O: reading a file, and closing a socket on loopback. */
#include <string.h>

#include "ops.h"

static const char loopback[] = "127.0.0.1";
static const char small_file[] = "/proc/version";

static floop_result on_read(floop *loop, floop_result result, void *data)
{
    struct step *step = data;
    if (result.error)
        run_fail(step->run, "%s", result.message);
    else
        run_require(step->run, floop_next_tick(loop, step_callback, step) == 0);
    return floop_nothing();
}

static void op_read_file(struct step *step)
{
    floop_promise *read = floop_read_file(step->run->loop, small_file, NULL);
    run_require(step->run, floop_then(read, on_read, on_read, step) != NULL);
}

static void on_close(floop *loop, const floop_event *event, void *step)
{
    step_callback(loop, step);
}

static void op_close(struct step *step)
{
    struct run *run = step->run;
    if (run->socket_count == 0) {
        run_fail(run, "the script closes more sockets than were connected for it");
        return;
    }
    const floop_id socket = run->sockets[--run->socket_count];
    run_require(run, floop_on(run->loop, socket, "close", on_close, step) &&
                         floop_tcp_destroy(run->loop, socket) == 0);
}

/* How often a script may perform `close`: an interval repeats what it contains. */
static double count_closes(const json_t *ops)
{
    double count = 0;
    for (size_t i = 0; i < json_array_size(ops); i++) {
        const json_t *op = json_array_get(ops, i);
        const double times = number_of(op, "times");
        count += strcmp(text_of(op, "op"), "close") == 0;
        count += (times > 1 ? times : 1) * count_closes(json_object_get(op, "do"));
    }
    return count;
}

static void connect_socket(struct run *run, int port)
{
    const floop_result socket = floop_run_until(floop_tcp_connect(run->loop, loopback, port, NULL));
    if (socket.error) {
        run_fail(run, "%s", socket.message);
        return;
    }
    run_require(run, floop_keep_alive(run->loop, socket.id, false) == 0);
    run->sockets[run->socket_count++] = socket.id;
}

/* The far ends wait in the server's backlog, so closing a near end causes no other event. */
void prepare_io(struct run *run, const json_t *script)
{
    const double closes = count_closes(script);
    if (closes == 0)
        return;
    const floop_id server = floop_tcp_listen(run->loop, loopback, 0, NULL);
    floop_address address = {0};
    run_require(run, server && floop_local_address(run->loop, server, &address) == 0 &&
                         floop_keep_alive(run->loop, server, false) == 0);
    while (!*run->problem && (double)run->socket_count < closes && run->socket_count < MAX_SOCKETS)
        connect_socket(run, address.port);

    /* floop_run_until returns in the middle of a turn, and a script starts before one. */
    run_require(run, floop_run(run->loop) == 0);
}

const struct op_type io_ops[] = {
    {"read_file", op_read_file, {"id"}},
    {"close", op_close, {"id"}},
    {0},
};
