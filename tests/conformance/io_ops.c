/* Ops that do I/O: reading a file, and closing a socket. */
#include <string.h>

#include "ops.h"
#include "world.h"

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

static void op_close(struct step *step)
{
    struct run *run = step->run;
    if (run->socket_count == 0) {
        run_fail(run, "the script closes more sockets than were connected for it");
        return;
    }
    world_close_socket(step, run->sockets[--run->socket_count]);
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

void prepare_io(struct run *run, const json_t *script)
{
    const double closes = count_closes(script);
    if (closes > 0)
        world_open_sockets(run, closes < MAX_SOCKETS ? (size_t)closes : MAX_SOCKETS);
}

const struct op_type io_ops[] = {
    {"read_file", op_read_file, {"id"}},
    {"close", op_close, {"id"}},
    {0},
};
