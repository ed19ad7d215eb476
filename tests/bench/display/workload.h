/* The work that each loop is given in the pacing benchmark, and what is measured of it: drawing,
 * endless 1 ms tasks, a 5 ms timer, and input that another thread pushes at random times. */
#ifndef BENCH_DISPLAY_WORKLOAD_H
#define BENCH_DISPLAY_WORKLOAD_H

#include "screen.h"

#define WORKLOAD_TIMER_MS 5
#define WORKLOAD_TASK_MS 1

/* One frame in ten, at random, takes `slow_ms`. */
struct drawing {
    double usual_ms;
    double slow_ms;
};

struct figures {
    double frames_percent; /* of the display's */
    double frames_per_second;
    double tasks_percent; /* of the time */
    double timer_late_p99_ms;
    double input_to_screen_ms; /* median */
};

/* Measuring starts after a warm-up and lasts `seconds`. */
void workload_start(const struct screen *screen, struct drawing drawing, double seconds);
bool workload_is_over(void);
struct figures workload_finish(void);

void workload_draw(void);
void workload_present(void);
void workload_task(void);
void workload_input(const SDL_Event *event);

/* Call this when the timer fires; it is then due again in WORKLOAD_TIMER_MS. */
void workload_timer(void);
bool workload_timer_is_due(void);

#endif
