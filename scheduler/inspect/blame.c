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

static struct suspect longest_since_last_frame(const struct blame *blame)
{
    return blame->of_frame.spent > blame->before_input.spent ? blame->of_frame
                                                             : blame->before_input;
}

void blame_begin_frame_input(floop *loop)
{
    struct blame *blame = &loop->blame;
    blame->before_input = longest_since_last_frame(blame);
    blame->of_frame = (struct suspect){0};
    blame->input_is_apart = true;
}

struct suspect blame_begin_frame(floop *loop)
{
    struct blame *blame = &loop->blame;
    const struct suspect longest = longest_since_last_frame(blame);
    if (!blame->input_is_apart)
        blame->of_frame = (struct suspect){0};
    blame->before_input = (struct suspect){0};
    blame->input_is_apart = false;
    return longest;
}
