/* The library on the fake platform, where it takes the fast paths that virtual time turns off. */
#include "../heap.h"
#include "tests/platform/fake.h"
#include "world.h"

const bool world_skips_polls = true;

/* Under a 4 ms tick the loop may not notice that a slice is spent, so the order is open, but no
 * frame or timer may be overtaken. Under a 1 ms tick it notices each move that a program makes. */
void world_play(const struct program *program, struct trace *trace, FILE *echo)
{
    for (int tick_ms = 4; tick_ms > 0; tick_ms /= 4) {
        if (echo)
            fprintf(echo, "With a kernel tick of %d ms:\n", tick_ms);
        heap_fail(0, HEAP_FAIL_ONE);
        fake_set_kernel_tick(tick_ms);
        play(program, &library_engine, trace, echo);
    }
}

floop *world_create_loop(floop_options options)
{
    return floop_create(&options);
}

int world_work(floop *loop, int ms)
{
    fake_work(loop, ms);
    return 0;
}

void world_check_callback(floop *loop)
{
    const char *fault = fake_overtaking(loop);
    require(!fault, fault);
}
