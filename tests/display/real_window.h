/* A window on a real display server, with input from xdotool. */
#ifndef TESTS_DISPLAY_REAL_WINDOW_H
#define TESTS_DISPLAY_REAL_WINDOW_H

#include "sdl_kit.h"

enum {
    PATIENCE_MS = 20000
};

struct real_window {
    floop *loop;
    SDL_Window *window;
    SDL_Renderer *renderer;
    floop_sdl *sdl;
};

/* Makes a loop on the real clock, and shows a focused window that has gone quiet. */
struct real_window show_window(void);

/* The same, with the display server's vsync events turned off. */
struct real_window show_window_without_events(void);

/* False where the loop has to poll, which is on the portable platform. */
bool display_allows_sleep(void);

/* Runs until the loop has slept through 200 ms without a break. Fails if it never does. */
void run_until_quiet(floop *loop);

/* Starts xdotool, after waiting for the last one. NULL only waits. */
void xdotool(const char *arguments);

/* Runs until the next event of a type, which must wake the loop by itself. */
SDL_Event await_event(const struct real_window *shown, Uint32 type);

/* The same for SDL_QUIT, which stops the loop. */
void await_quit(const struct real_window *shown);

/* Clears the renderer in each of `count` frames, and returns the last. */
floop_frame run_frames(const struct real_window *shown, int count);

/* These run frames until one is on the vsync, or on one that events tell, and return that frame. */
floop_frame run_until_locked(const struct real_window *shown);
floop_frame run_until_events_pace(const struct real_window *shown);

#endif
