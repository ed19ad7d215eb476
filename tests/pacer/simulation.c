#include "simulation.h"

#include <math.h>
#include <stdlib.h>

static const double FIRST_VSYNC = 3.3;

enum {
    LONGEST_QUEUE = 4
};

struct display display;
struct seen_frame frames[MOST_FRAMES];

static struct {
    floop_id request;
    int count;
    int wanted;
    double last_time;
    double shown[LONGEST_QUEUE]; /* when the last frames appear, newest first */
    unsigned short random[3];
} state;

static double show(double submitted, struct seen_frame *frame)
{
    const double period = 1000 / display.hz;
    const double ready = fmax(submitted + display.gpu, state.shown[0] + period / 2);
    frame->vsync = (int64_t)ceil((ready - FIRST_VSYNC) / period - 1e-6);
    for (int i = LONGEST_QUEUE - 1; i > 0; i--)
        state.shown[i] = state.shown[i - 1];
    state.shown[0] = FIRST_VSYNC + (double)frame->vsync * period;
    return fmax(submitted, state.shown[display.queue]);
}

static bool present(floop *loop, void *self)
{
    struct seen_frame *frame = &frames[state.count++];
    const double now = floop_now(loop);
    frame->wait = (display.hz > 0 ? show(now, frame) - now : 0) + display.overhead +
                  display.jitter * erand48(state.random) +
                  (frame->info.number % 2 ? display.every_other : 0);
    assert_ok(floop_advance(loop, frame->wait));
    if (state.count == state.wanted)
        floop_stop(loop);
    return true;
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    assert_true(frame->time >= state.last_time && frame->delta > 0);
    state.last_time = frame->time;
    frames[state.count] = (struct seen_frame){.info = *frame, .started = floop_now(loop)};
    assert_ok(floop_advance(loop, display.draw));
    state.request = floop_request_animation_frame(loop, draw, NULL);
}

void announce(floop *loop)
{
    assert_ok(floop_set_display(loop, &(floop_display){.present = present,
                                                       .hz = display.claimed_hz,
                                                       .vsync = display.claimed_vsync}));
}

void attach(floop *loop, struct display new_display)
{
    static unsigned short seed;
    state = (__typeof__(state)){.random = {1, 2, ++seed}};
    for (int i = 0; i < LONGEST_QUEUE; i++)
        state.shown[i] = -INFINITY;
    display = new_display;
    announce(loop);
}

static struct summary summarise(int count)
{
    struct summary summary = {.least_delta = INFINITY, .last = frames[count - 1]};
    for (int i = 0; i < count; i++) {
        const floop_frame *info = &frames[i].info;
        summary.on_vsync += info->paced_by == FLOOP_PACED_BY_VSYNC;
        summary.missed += (int)info->missed;
        summary.least_delta = fmin(summary.least_delta, info->delta);
        summary.most_delta = fmax(summary.most_delta, info->delta);
        summary.mean_delta += info->delta / count;
        summary.mean_wait += frames[i].wait / count;
    }
    summary.dropped = (int)(summary.last.vsync - frames[0].vsync) - (count - 1);
    return summary;
}

struct summary animate(floop *loop, int count)
{
    assert_in_range(count, 1, MOST_FRAMES);
    state.count = 0;
    state.wanted = count;
    if (!state.request)
        state.request = floop_request_animation_frame(loop, draw, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(state.count, count);
    return summarise(count);
}

void rest(floop *loop, double ms)
{
    floop_cancel(loop, state.request);
    state.request = 0;
    assert_ok(floop_advance(loop, ms));
}
