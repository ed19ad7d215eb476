#include "pace.h"

#include <math.h>

static const double SAMPLE_MS = 500;

static void read_clock(struct pace *pace, const floop_frame *frame)
{
    if (frame->paced_by == FLOOP_PACED_BY_HOST)
        pace->clock = PACE_BROWSER;
    else if (frame->paced_by != FLOOP_PACED_BY_VSYNC)
        pace->clock = PACE_TIMER_GRID;
    else
        pace->clock = frame->by_events ? PACE_EVENTS : PACE_PRESENTS;
    pace->display_hz = 1000 / frame->period;
}

void pace_restart(struct pace *pace, const floop_frame *frame)
{
    *pace = (struct pace){0};
    read_clock(pace, frame);
}

void pace_count_frame(struct pace *pace, const floop_frame *frame, double drawing_ms)
{
    read_clock(pace, frame);
    pace->frames_on[pace->clock]++;
    pace->missed += frame->missed;
    pace->most_drawing_ms = fmax(pace->most_drawing_ms, drawing_ms);

    struct pace_sample *sample = &pace->filling;
    if (sample->frames++ == 0 || drawing_ms < sample->least_drawing_ms)
        sample->least_drawing_ms = drawing_ms;
    sample->most_drawing_ms = fmax(sample->most_drawing_ms, drawing_ms);
    sample->ms += frame->elapsed;
    if (sample->ms >= SAMPLE_MS) {
        pace->shown = *sample;
        *sample = (struct pace_sample){0};
    }
}

const struct pace_sample *pace_now(const struct pace *pace)
{
    return pace->shown.frames ? &pace->shown : &pace->filling;
}

enum pace_clock pace_main_clock(const struct pace *pace)
{
    enum pace_clock most = pace->clock;
    for (int clock = 0; clock < PACE_CLOCK_COUNT; clock++) {
        if (pace->frames_on[clock] > pace->frames_on[most])
            most = (enum pace_clock)clock;
    }
    return most;
}

const char *pace_clock_name(enum pace_clock clock, double cap)
{
    static const char *const names[] = {
        [PACE_TIMER_GRID] = "timer grid",
        [PACE_PRESENTS] = "vsync found from presents",
        [PACE_EVENTS] = "vsync events",
        [PACE_BROWSER] = "the browser",
    };
    return clock == PACE_TIMER_GRID && isinf(cap) ? "drawing speed alone" : names[clock];
}
