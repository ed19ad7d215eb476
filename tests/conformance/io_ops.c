/* The op that closes a socket, which each world does in its own way. */
#include <string.h>

#include "ops.h"
#include "world.h"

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
    {"close", op_close, {"id"}},
    {0},
};
