/* A host that has the library's frame clock. */
#include "library.h"

static bool tick_is_wanted, is_ticking;

static void on_frame_wanted(floop *loop, void *data)
{
    require(!tick_is_wanted || is_ticking, "the host is asked once for each tick");
    tick_is_wanted = true;
}

void take_frame_clock(void)
{
    tick_is_wanted = false;
    require(floop_set_frame_clock(library.loop, on_frame_wanted, NULL) == 0,
            "a host can take the frame clock");
}

int tick_frame_clock(void)
{
    const bool is_nested = is_ticking;
    is_ticking = true;
    const int status = floop_frame_tick(library.loop, -1, library.program->frame_ms);
    is_ticking = is_nested;
    /* A tick may also have answered what was asked while it ran. */
    tick_is_wanted = false;
    return status;
}
