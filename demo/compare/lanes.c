#include "lanes.h"

#include <string.h>

enum {
    TIMEOUT_16,
    TIMEOUT_0,
    INTERVAL_16,
    ANIMATION_FRAME,
};

static void update(struct lane *lane)
{
    lane->updates++;
}

static void on_timeout_16(floop *loop, void *lane)
{
    update(lane);
    floop_set_timeout(loop, on_timeout_16, 16, lane);
}

static void on_timeout_0(floop *loop, void *lane)
{
    update(lane);
    floop_set_timeout(loop, on_timeout_0, 0, lane);
}

static void on_interval_16(floop *loop, void *lane)
{
    (void)loop;
    update(lane);
}

static void on_animation_frame(floop *loop, const floop_frame *frame, void *lane)
{
    (void)frame;
    update(lane);
    floop_request_animation_frame(loop, on_animation_frame, lane);
}

void lanes_init(struct lanes *lanes, floop_clamp clamp)
{
    static const char *const clamp_notes[] = {
        [FLOOP_CLAMP_ALWAYS] = "clamped to 4 ms",
        [FLOOP_CLAMP_NESTED] = "clamped to 4 ms once nested",
        [FLOOP_CLAMP_NODE] = "clamped to 1 ms",
        [FLOOP_CLAMP_NONE] = "not clamped",
    };
    *lanes = (struct lanes){.lane = {
                                [TIMEOUT_16] = {.key = "timeout_16",
                                                .title = "setTimeout(16)",
                                                .note = "16 ms after its last update"},
                                [TIMEOUT_0] = {.key = "timeout_0",
                                               .title = "setTimeout(0)",
                                               .note = clamp_notes[clamp]},
                                [INTERVAL_16] = {.key = "interval_16",
                                                 .title = "setInterval(16)",
                                                 .note = "on a 16 ms grid of its own"},
                                [ANIMATION_FRAME] = {.key = "animation_frame",
                                                     .title = "requestAnimationFrame",
                                                     .note = "just before each present"},
                            }};
}

void lanes_start(struct lanes *lanes, floop *loop)
{
    floop_set_timeout(loop, on_timeout_16, 16, &lanes->lane[TIMEOUT_16]);
    floop_set_timeout(loop, on_timeout_0, 0, &lanes->lane[TIMEOUT_0]);
    floop_set_interval(loop, on_interval_16, 16, &lanes->lane[INTERVAL_16]);
    floop_request_animation_frame(loop, on_animation_frame, &lanes->lane[ANIMATION_FRAME]);
}

static void count_updates(struct lane *lane)
{
    const uint64_t updates = lane->updates - lane->presented;
    lane->presented = lane->updates;
    lane->skipped += updates == 0;
    lane->doubled += updates > 1;
    memmove(lane->history + 1, lane->history, sizeof lane->history - sizeof lane->history[0]);
    lane->history[0] = updates;
}

void lanes_count_frame(struct lanes *lanes, const floop_frame *frame, double now)
{
    for (int i = 0; i < LANE_COUNT; i++)
        count_updates(&lanes->lane[i]);
    if (lanes->frames++ == 0)
        lanes->first_frame_ms = now;
    lanes->last_frame_ms = now;
    lanes->frames_on_vsync += frame->paced_by == FLOOP_PACED_BY_VSYNC;
    lanes->missed += frame->missed;
}

double lanes_hz(const struct lanes *lanes)
{
    if (lanes->frames < 2)
        return 0;
    return (double)(lanes->frames - 1) * 1000 / (lanes->last_frame_ms - lanes->first_frame_ms);
}

const char *lanes_paced_by(const struct lanes *lanes)
{
    return lanes->frames_on_vsync * 2 > lanes->frames ? "vsync" : "timer";
}
