#include "simulation.h"

#include <math.h>
#include <stdlib.h>

static const double FIRST_VSYNC = 3.3;

enum {
    LONGEST_QUEUE = 4
};

struct display display;
struct seen_frame frames[MOST_FRAMES];

/* When the last frames appear, newest first. */
struct screen {
    double shown[LONGEST_QUEUE];
};

static struct {
    floop_id request;
    int count;
    int wanted;
    double last_time;
    struct screen screen;
    double buffer_free_at;
    unsigned short random[3];

    uint64_t presented[LONGEST_QUEUE]; /* the numbers of the frames in `screen` */
    double last_present;
    uint64_t reported; /* the count of the last event */
} state;

static struct screen blank_screen(void)
{
    struct screen screen;
    for (int i = 0; i < LONGEST_QUEUE; i++)
        screen.shown[i] = -INFINITY;
    return screen;
}

/* Returns when the program may go on. */
static double show(struct screen *screen, double submitted, struct seen_frame *frame)
{
    const double period = 1000 / display.hz;
    const double ready = fmax(submitted + display.gpu, screen->shown[0] + period / 2);
    frame->vsync = (int64_t)ceil((ready - FIRST_VSYNC) / period - 1e-6);
    frame->shown = display.variable ? fmax(ready, screen->shown[0] + period)
                                    : FIRST_VSYNC + (double)frame->vsync * period;
    for (int i = LONGEST_QUEUE - 1; i > 0; i--)
        screen->shown[i] = screen->shown[i - 1];
    screen->shown[0] = frame->shown;
    return fmax(submitted, screen->shown[display.queue]);
}

static bool present(floop *loop, void *self)
{
    struct seen_frame *frame = &frames[state.count++];
    const double now = floop_now(loop);
    const double resume = display.hz > 0 ? show(&state.screen, now, frame) : now;
    for (int i = LONGEST_QUEUE - 1; i > 0; i--)
        state.presented[i] = state.presented[i - 1];
    state.presented[0] = frame->info.number;
    state.last_present = now;
    state.buffer_free_at = resume;
    frame->wait = (display.waits_in_draw ? 0 : resume - now) + display.overhead +
                  display.jitter * erand48(state.random) +
                  (frame->info.number % 2 ? display.every_other : 0);
    assert_ok(floop_advance(loop, frame->wait));
    if (state.count == state.wanted)
        floop_stop(loop);
    return true;
}

static double cost_of(const floop_frame *frame)
{
    return display.draw * (display.draw_factor ? display.draw_factor(frame->number) : 1);
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    assert_true(frame->time >= state.last_time && frame->delta > 0);
    state.last_time = frame->time;
    frames[state.count] = (struct seen_frame){.info = *frame, .started = floop_now(loop)};
    assert_ok(floop_advance(loop, fmax(0, state.buffer_free_at - floop_now(loop))));
    assert_ok(floop_advance(loop, cost_of(frame)));
    state.request = floop_request_animation_frame(loop, draw, NULL);
}

static void report(floop *loop, double time, uint64_t count)
{
    if (count > state.reported && !display.silent)
        assert_ok(floop_report_vsync(
            loop, time + display.event_shift - (double)(count % 4) * display.event_creep, count));
    state.reported = count > state.reported ? count : state.reported;
}

/* These two return when the next event comes. */

static double report_clock(floop *loop, double now)
{
    const double period = 1000 / (display.event_hz > 0 ? display.event_hz : display.hz);
    const double listens_until = state.last_present + 2 * period;
    const double passed = floor((fmin(now, listens_until) - FIRST_VSYNC) / period);
    const double vsync = FIRST_VSYNC + passed * period;
    if (state.presented[0] == 0)
        return INFINITY;
    report(loop, vsync, (uint64_t)(passed + 1));
    return vsync + period > listens_until ? INFINITY : vsync + period;
}

static double report_readiness(floop *loop, double now)
{
    for (int i = LONGEST_QUEUE - 1; i >= 0; i--) {
        if (state.screen.shown[i] > now)
            return state.screen.shown[i];
        report(loop, state.screen.shown[i], state.presented[i]);
    }
    return INFINITY;
}

static double gather_events(floop *loop, void *self)
{
    const double nanosecond = 1e-6;
    const double now = floop_now(loop);
    double next = INFINITY;
    if (display.events == FLOOP_VSYNC_EVENTS_CLOCK)
        next = report_clock(loop, now + nanosecond);
    else if (display.events == FLOOP_VSYNC_EVENTS_READY)
        next = report_readiness(loop, now + nanosecond);
    return isinf(next) ? -1 : next - now;
}

static bool deliver_nothing(floop *loop, void *self)
{
    return false;
}

void announce(floop *loop)
{
    assert_ok(floop_set_display(loop, &(floop_display){.present = present,
                                                       .hz = display.claimed_hz,
                                                       .vsync = display.claimed_vsync,
                                                       .events = display.events}));
}

void attach(floop *loop, struct display new_display)
{
    static unsigned short seed;
    state = (__typeof__(state)){.random = {1, 2, ++seed}, .screen = blank_screen()};
    display = new_display;
    announce(loop);
    if (display.events)
        assert_true(floop_add_input(
            loop, &(floop_input){.gather = gather_events, .deliver = deliver_nothing}));
}

floop *fresh_loop(struct display new_display)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = true});
    attach(loop, new_display);
    return loop;
}

double span_of_plain_loop(void)
{
    struct screen screen = blank_screen();
    struct seen_frame frame;
    double now = 0;
    double first = 0;
    for (int i = 0; i < state.count; i++) {
        now = show(&screen, now + cost_of(&frames[i].info), &frame);
        first = i == 0 ? frame.shown : first;
    }
    return screen.shown[0] - first;
}

static struct summary summarise(int count)
{
    struct summary summary = {.least_delta = INFINITY, .last = frames[count - 1]};
    for (int i = 0; i < count; i++) {
        const floop_frame *info = &frames[i].info;
        summary.on_vsync += info->paced_by == FLOOP_PACED_BY_VSYNC;
        summary.by_events += info->by_events;
        summary.missed += (int)info->missed;
        summary.least_delta = fmin(summary.least_delta, info->delta);
        summary.most_delta = fmax(summary.most_delta, info->delta);
        summary.mean_delta += info->delta / count;
        summary.mean_wait += frames[i].wait / count;
        summary.mean_latency += (frames[i].shown - frames[i].started) / count;
    }
    summary.span = summary.last.shown - frames[0].shown;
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
