/* The library on its real platform, in virtual time. */
#include "world.h"

const bool world_skips_polls = false;

void world_play(const struct program *program, struct trace *trace, FILE *echo)
{
    play(program, &library_engine, trace, echo);
}

floop *world_create_loop(floop_options options)
{
    options.virtual_time = true;
    return floop_create(&options);
}

int world_work(floop *loop, int ms)
{
    return floop_advance(loop, ms);
}

/* Virtual time reads the clock after every callback, so only the order is left to check. */
void world_check_callback(floop *loop)
{
}
