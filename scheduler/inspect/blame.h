/* Finding which callback has spent the time, so that a report can name it. */
#ifndef SCHEDULER_INSPECT_BLAME_H
#define SCHEDULER_INSPECT_BLAME_H

#include "scheduler/core/tripwire.h"

/* Charges the time since the last charge to the callback `name`. */
void blame_charge(floop *loop, nanos now, const char *name, uint32_t origin);

void blame_sample_now(floop *loop, const char *name, uint32_t origin);

/* Marks the boundary between two callbacks of one task. It reads the clock only if the tripwire
 * says that time has passed, so a long callback is always seen, and short ones cost little. */
static inline void blame_sample(floop *loop, const char *name, uint32_t origin)
{
    if (tripwire_tripped(loop))
        blame_sample_now(loop, name, origin);
}

/* Begins a new task at `now`. The time before that is charged to nobody. */
static inline void blame_restart(floop *loop, nanos now)
{
    loop->blame.charged_until = now;
    loop->blame.of_task.spent = 0;
}

/* Adds a suspect for a frame that may be missed, and for no long task. */
static inline void blame_for_frame(floop *loop, struct suspect suspect)
{
    if (suspect.spent > loop->blame.of_frame.spent)
        loop->blame.of_frame = suspect;
}

/* A frame has its time before it takes in input, so slow input shows only when the next frame is
 * late. This keeps the suspects from here on for that frame too. */
void blame_begin_frame_input(floop *loop);

/* Returns the longest stretch since the last frame began, and starts looking anew. */
struct suspect blame_begin_frame(floop *loop);

#endif
