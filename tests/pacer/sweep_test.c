/* Drawing from 5% to 150% of the period, steady and uneven, on each kind of display. The frames
 * must be as many as a plain loop's, and timers and tasks must get the rest of the time. */
#include <math.h>

#include "simulation.h"

enum {
    WARM_FRAMES = 300,
    FRAMES = 800,
    TIMERS = 5,
    TIMER_MS = 5,
};

static const double SHARES[] = {0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1.05, 1.25, 1.5};

/* The same number for the same frame, from 0 to 1. */
static double chance(uint64_t frame_number)
{
    uint64_t mixed = frame_number * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
    return (double)(mixed >> 11) / 0x1p53;
}

/* Each is at most 1, so that a share is the cost of the slowest frames. */

static double noisy(uint64_t frame_number)
{
    return 0.4 + 0.6 * chance(frame_number);
}

static double spiky(uint64_t frame_number)
{
    return chance(frame_number) < 0.03 ? 1 : 0.25;
}

static double scenes(uint64_t frame_number)
{
    return frame_number / 130 % 2 ? 1 : 0.25;
}

static double alternating(uint64_t frame_number)
{
    return frame_number % 2 ? 1 : 0.2;
}

static const struct load {
    const char *name;
    double (*factor)(uint64_t frame_number);
} LOADS[] = {
    {"steady", NULL},
    {"noisy", noisy},
    {"spiky", spiky},
    {"scenes", scenes},
    {"alternating", alternating},
};

static struct {
    double timer_due[TIMERS];
    double worst_lateness;
    double task_ms, task_total;
} work;

static void tick(floop *loop, void *data)
{
    double *due = data;
    work.worst_lateness = fmax(work.worst_lateness, floop_now(loop) - *due);
    *due = floop_now(loop) + TIMER_MS;
    floop_set_timeout(loop, tick, TIMER_MS, due);
}

static void toil(floop *loop, void *data)
{
    assert_ok(floop_advance(loop, work.task_ms));
    work.task_total += work.task_ms;
    floop_post_task(loop, toil, NULL, NULL);
}

struct outcome {
    double frames;   /* against a plain loop's */
    double lateness; /* of the latest timer, in periods */
    double busy;     /* the part of the time that went to drawing and tasks */
};

static struct outcome play(struct display model, double task_ms)
{
    floop *loop = fresh_loop(model);
    work.task_ms = task_ms;
    for (int i = 0; i < TIMERS; i++)
        tick(loop, &work.timer_due[i]);
    if (task_ms > 0)
        toil(loop, NULL);
    animate(loop, WARM_FRAMES);
    work.worst_lateness = work.task_total = 0;
    const double began = floop_now(loop);
    const struct summary run = animate(loop, FRAMES);
    double busy = work.task_total;
    for (int i = 0; i < FRAMES; i++)
        busy += model.draw * (model.draw_factor ? model.draw_factor(frames[i].info.number) : 1);
    return (struct outcome){span_of_plain_loop() / run.span, work.worst_lateness * model.hz / 1000,
                            busy / (floop_now(loop) - began)};
}

struct demands {
    double task_ms;    /* Endless tasks of this length run, unless it is 0. */
    double most_share; /* The sweep ends here. */
    double busy;
};

/* An empty queue cannot absorb a frame that overruns, where a plain loop's full one can. */
static bool is_good(struct outcome outcome, double share, struct demands demands)
{
    return outcome.frames >= (share < 1 ? 0.995 : 0.96) && outcome.busy >= demands.busy &&
           outcome.lateness <= (share < 1 ? 2 : 3);
}

static void sweep(struct display model, struct demands demands)
{
    model.claimed_hz = model.claimed_hz > 0 ? model.claimed_hz : model.hz;
    model.claimed_vsync = FLOOP_VSYNC_ON;
    for (size_t l = 0; l < COUNT_OF(LOADS); l++) {
        for (size_t s = 0; s < COUNT_OF(SHARES) && SHARES[s] <= demands.most_share; s++) {
            model.draw = SHARES[s] * 1000 / model.hz;
            model.draw_factor = LOADS[l].factor;
            const struct outcome outcome = play(model, demands.task_ms);
            if (!is_good(outcome, SHARES[s], demands))
                fail_msg("%g Hz, queue %d, %s at %g: frames %.3f, timers %.1f late, busy %.2f",
                         model.hz, model.queue, LOADS[l].name, SHARES[s], outcome.frames,
                         outcome.lateness, outcome.busy);
        }
    }
}

static const struct demands WHOLE_RANGE = {.most_share = 1.5};

TEST(presents_alone_keep_a_plain_loops_frames)
{
    sweep((struct display){.hz = 60}, WHOLE_RANGE);
    sweep((struct display){.hz = 144, .queue = 1}, WHOLE_RANGE);
    sweep((struct display){.hz = 75, .queue = 2}, WHOLE_RANGE);
    sweep((struct display){.hz = 144, .variable = true}, WHOLE_RANGE);
    sweep((struct display){.hz = 59.94, .claimed_hz = 59, .queue = 1, .waits_in_draw = true},
          WHOLE_RANGE);
}

TEST(events_keep_a_plain_loops_frames)
{
    const floop_vsync_events clock = FLOOP_VSYNC_EVENTS_CLOCK;
    const floop_vsync_events ready = FLOOP_VSYNC_EVENTS_READY;
    sweep((struct display){.hz = 60, .events = clock}, WHOLE_RANGE);
    sweep((struct display){.hz = 240, .claimed_hz = 60, .queue = 1, .events = clock}, WHOLE_RANGE);
    sweep((struct display){.hz = 60, .queue = 1, .waits_in_draw = true, .events = clock},
          WHOLE_RANGE);
    sweep((struct display){.hz = 51, .claimed_hz = 60, .queue = 1, .events = ready}, WHOLE_RANGE);
    sweep((struct display){.hz = 144, .queue = 1, .variable = true, .events = ready},
          (struct demands){.most_share = 1});
}

TEST(endless_tasks_cost_no_frames_without_events)
{
    const struct demands demands = {.task_ms = 1, .most_share = 0.85, .busy = 0.3};
    sweep((struct display){.hz = 60}, demands);
    sweep((struct display){.hz = 144, .queue = 1}, demands);
}

TEST(with_events_tasks_get_all_the_time_that_drawing_leaves)
{
    const struct demands demands = {.task_ms = 1, .most_share = 0.85, .busy = 0.98};
    sweep((struct display){.hz = 144, .queue = 1, .events = FLOOP_VSYNC_EVENTS_CLOCK}, demands);
    sweep((struct display){.hz = 60, .queue = 1, .events = FLOOP_VSYNC_EVENTS_READY}, demands);
}
