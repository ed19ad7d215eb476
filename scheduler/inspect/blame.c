#include "scheduler/inspect/blame.h"

#include "scheduler/core/clock.h"

void blame_charge(floop *loop, nanos now, const char *name, uint32_t origin)
{
    struct blame *blame = &loop->blame;
    const struct suspect suspect = {name, origin, now - blame->charged_until};
    blame->charged_until = now;
    if (suspect.spent > blame->of_task.spent)
        blame->of_task = suspect;
    blame_for_frame(loop, suspect);
}

void blame_sample_now(floop *loop, const char *name, uint32_t origin)
{
    blame_charge(loop, loop_time(loop), name, origin);
    tripwire_rewind(loop);
    loop_interrupt(loop);
}
