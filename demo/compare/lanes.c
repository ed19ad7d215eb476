#include "lanes.h"

#include <stdio.h>
#include <string.h>

enum {
    TIMEOUT_16,
    TIMEOUT_0,
    INTERVAL_16,
    ANIMATION_FRAME,
};

static const unsigned USUAL_STEP_MS = 16;

static void update(struct lane *lane)
{
    lane->updates++;
}

static void on_timeout(floop *loop, void *data)
{
    struct lane *lane = data;
    update(lane);
    lane->next = floop_set_timeout(loop, on_timeout, lane->delay_ms, lane);
}

static void on_interval(floop *loop, void *lane)
{
    (void)loop;
    update(lane);
}

static void on_animation_frame(floop *loop, const floop_frame *frame, void *data)
{
    (void)frame;
    struct lane *lane = data;
    update(lane);
    lane->next = floop_request_animation_frame(loop, on_animation_frame, lane);
}

void lanes_init(struct lanes *lanes, floop_clamp clamp, double cap)
{
    static const char *const clamp_notes[] = {
        [FLOOP_CLAMP_ALWAYS] = "clamped to 4 ms",
        [FLOOP_CLAMP_NESTED] = "clamped to 4 ms once nested",
        [FLOOP_CLAMP_NODE] = "clamped to 1 ms",
        [FLOOP_CLAMP_NONE] = "not clamped",
    };
    const unsigned capped_ms = cap > 0 ? (unsigned)(1000 / cap) : 0;
    const unsigned ms = capped_ms > USUAL_STEP_MS ? capped_ms : USUAL_STEP_MS;
    *lanes = (struct lanes){
        .lane[TIMEOUT_16] = {.key = "timeout_16", .delay_ms = ms, .step_ms = ms},
        .lane[TIMEOUT_0] = {.key = "timeout_0", .title = "setTimeout(0)", .step_ms = USUAL_STEP_MS},
        .lane[INTERVAL_16] = {.key = "interval_16", .delay_ms = ms, .step_ms = ms},
        .lane[ANIMATION_FRAME] = {.key = "animation_frame",
                                  .title = "requestAnimationFrame",
                                  .note = "just before each present",
                                  .step_ms = ms},
    };
    struct lane *lane = lanes->lane;
    snprintf(lane[TIMEOUT_16].title, sizeof lane->title, "setTimeout(%u)", ms);
    snprintf(lane[TIMEOUT_16].note, sizeof lane->note, "%u ms after its last update", ms);
    snprintf(lane[TIMEOUT_0].note, sizeof lane->note, "%s", clamp_notes[clamp]);
    snprintf(lane[INTERVAL_16].title, sizeof lane->title, "setInterval(%u)", ms);
    snprintf(lane[INTERVAL_16].note, sizeof lane->note, "on a %u ms grid of its own", ms);
}

void lanes_start(struct lanes *lanes, floop *loop)
{
    struct lane *lane = &lanes->lane[TIMEOUT_16];
    lane->next = floop_set_timeout(loop, on_timeout, lane->delay_ms, lane);
    lane = &lanes->lane[TIMEOUT_0];
    lane->next = floop_set_timeout(loop, on_timeout, lane->delay_ms, lane);
    lane = &lanes->lane[INTERVAL_16];
    lane->next = floop_set_interval(loop, on_interval, lane->delay_ms, lane);
    lane = &lanes->lane[ANIMATION_FRAME];
    lane->next = floop_request_animation_frame(loop, on_animation_frame, lane);
}

void lanes_stop(const struct lanes *lanes, floop *loop)
{
    for (int i = 0; i < LANE_COUNT; i++)
        floop_cancel(loop, lanes->lane[i].next);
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

void lanes_count_frame(struct lanes *lanes, double now)
{
    for (int i = 0; i < LANE_COUNT; i++)
        count_updates(&lanes->lane[i]);
    if (lanes->frames++ == 0)
        lanes->first_frame_ms = now;
    lanes->last_frame_ms = now;
}

double lanes_hz(const struct lanes *lanes)
{
    if (lanes->frames < 2)
        return 0;
    return (double)(lanes->frames - 1) * 1000 / (lanes->last_frame_ms - lanes->first_frame_ms);
}
