/* What the SDL tests share. */
#ifndef TESTS_DISPLAY_SDL_KIT_H
#define TESTS_DISPLAY_SDL_KIT_H

#include "either_sdl.h"
#include "support.h"

/* Closes what the last test opened, and starts SDL's video with an empty queue. Every test calls it
 * first, while the fixture's loop has no attachments. */
void start_sdl(void);
void stop_sdl(void);

/* These last until the next start_sdl, or the end of the program. */
SDL_Window *open_window(const char *title);
SDL_Renderer *open_renderer(const char *title);

floop_sdl *attach(floop *loop, const floop_sdl_options *options);

/* sdl2-compat cannot pass on an event with text that a program has made itself. */
void need_pushed_text(void);

void push(SDL_Event event);
void push_key(SDL_Keycode key, SDL_Window *window);

/* Logs its label. */
floop_sdl_event_fn log_sdl_event;

/* Logs its label and the key's name: a=Q */
floop_sdl_event_fn log_key;

floop_sdl_event_fn stop_on_event;

/* Works for 0.1 ms of virtual time, and pushes its event again. */
floop_sdl_event_fn push_again;

/* Adds one to its int, and requests itself again. */
floop_frame_fn count_frames;

floop_stats stats_of(const floop *loop);

/* How often the loop goes to sleep in a run of `ms`. */
uint64_t sleeps_in(floop *loop, double ms);

#endif
