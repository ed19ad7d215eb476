/* The work that each loop is given in the pacing benchmark, and what is measured of it: drawing,
 * endless 1 ms tasks, a 5 ms timer, and input that another thread pushes at random times. */
#ifndef BENCH_DISPLAY_WORKLOAD_H
#define BENCH_DISPLAY_WORKLOAD_H

#include <stdbool.h>

#include <SDL.h>

#define WORKLOAD_TIMER_MS 5

struct setting {
    SDL_Renderer *renderer; /* NULL for a simulated display */
    double period_ms;
    double draw_ms;
};

struct figures {
    double frames_percent; /* of the display's */
    double frames_per_second;
    double tasks_percent; /* of the time */
    double timer_late_p99_ms;
    double input_to_present_ms; /* median */
};

/* Measuring starts after a warm-up and lasts `seconds`. */
void workload_start(const struct setting *setting, double seconds);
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
