/* The displays of the pacing benchmark: when each one shows a frame, and its vsync events as a
 * hand-written loop would hear them. Times are ms on the monotonic clock. */
#ifndef BENCH_DISPLAY_SCREEN_H
#define BENCH_DISPLAY_SCREEN_H

#include <stdbool.h>

#include <SDL.h>

enum {
    MOST_FRAMES = 8192
};

struct screen {
    SDL_Renderer *renderer; /* NULL for a simulated display */
    double period_ms;
    double margin_ms; /* A frame must be presented this long before the next event. */

    /* Call these around each present. `after_present` may be NULL, and may block. */
    void (*before_present)(size_t frame);
    void (*after_present)(void);
    /* When a frame appeared, or NAN if it never did. Ask once the run is over. */
    double (*shown_at)(size_t frame, double presented);

    /* For the peers. These are NULL if the display has no events. */
    void (*ask_for_event)(void);
    bool (*has_event)(double *time);
};

struct screen screen_simulate(double hz);
struct screen screen_open_xvfb(double hz);
struct screen screen_open_weston(void);

/* A small window with vsync on, once SDL's video is initialised. */
SDL_Renderer *screen_open_renderer(void);

double screen_now(void);
void screen_sleep_until(double ms);

#endif
