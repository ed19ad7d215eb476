/* Reaches the SDL3 that lies under sdl2-compat.
 *
 * sdl2-compat converts an event anew for each watch and each peek. From 2.32.60, converting scaled
 * mouse motion adds its fraction of a pixel to a running total, so an event that is converted twice
 * moves the pointer wrongly. SDL3's own calls let us see events without converting them. */
#ifndef WEBAPI_SDL_SDL2_SDL3_BENEATH_H
#define WEBAPI_SDL_SDL2_SDL3_BENEATH_H

#include <stdbool.h>

#include <SDL.h>

/* What we read of SDL3's SDL_Event. The event types that we compare have SDL2's numbers. */
union sdl3_event {
    Uint32 type;
    struct {
        Uint32 type, reserved;
        Uint64 timestamp;
        Uint32 window_id, which, state;
    } motion;
    Uint8 padding[128];
};

typedef bool sdl3_watch_fn(void *data, union sdl3_event *event);

struct sdl3 {
    void *library; /* This is NULL if the program does not run on SDL3. */
    bool (*add_event_watch)(sdl3_watch_fn *fn, void *data);
    void (*remove_event_watch)(sdl3_watch_fn *fn, void *data);
    int (*peep_events)(union sdl3_event *events, int count, SDL_eventaction action,
                       Uint32 first_type, Uint32 last_type);
};

/* SDL's events must be initialised. Pass the result's `library`, if any, to SDL_UnloadObject. */
struct sdl3 sdl3_beneath_load(void);

#endif
