#include "webapi/sdl/compat.h"

struct sdl3 compat_load_sdl3(void)
{
    void *library = is_sdl2_compat() ? SDL_LoadObject("libSDL3.so.0") : NULL;
    if (!library)
        return (struct sdl3){0};
    const struct sdl3 sdl3 = {
        .library = library,
        .add_event_watch = SDL_LoadFunction(library, "SDL_AddEventWatch"),
        .remove_event_watch = SDL_LoadFunction(library, "SDL_RemoveEventWatch"),
        .peep_events = SDL_LoadFunction(library, "SDL_PeepEvents"),
    };
    /* A copy of SDL3 whose events are not initialised is not the one that sdl2-compat uses. */
    Uint32 (*was_init)(Uint32 flags) = SDL_LoadFunction(library, "SDL_WasInit");
    if (sdl3.add_event_watch && sdl3.remove_event_watch && sdl3.peep_events && was_init &&
        was_init(SDL_INIT_EVENTS))
        return sdl3;
    SDL_UnloadObject(library);
    return (struct sdl3){0};
}
