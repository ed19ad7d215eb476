#include "webapi/sdl/sdl2/sdl3_beneath.h"

#include <string.h>

#include "webapi/sdl/compat/runtime.h"
#include "webapi/sdl/library.h"

static const char *sdl3_file(void)
{
    const char *system = SDL_GetPlatform();
    if (strcmp(system, "Windows") == 0)
        return "SDL3.dll";
    return strcmp(system, "Mac OS X") == 0 ? "libSDL3.0.dylib" : "libSDL3.so.0";
}

struct sdl3 sdl3_beneath_load(void)
{
    struct sdl3 sdl3 = {0};
    Uint32 (*was_init)(Uint32 flags) = NULL;
    const struct symbol symbols[] = {
        {"SDL_AddEventWatch", (void *)&sdl3.add_event_watch},
        {"SDL_RemoveEventWatch", (void *)&sdl3.remove_event_watch},
        {"SDL_PeepEvents", (void *)&sdl3.peep_events},
        {"SDL_WasInit", (void *)&was_init},
        {0},
    };
    sdl3.library = runtime_is_sdl3() ? library_load(sdl3_file(), symbols) : NULL;
    if (!sdl3.library)
        return (struct sdl3){0};
    /* A copy of SDL3 whose events are not initialised is not the one that sdl2-compat uses. */
    if (was_init(SDL_INIT_EVENTS))
        return sdl3;
    SDL_UnloadObject(sdl3.library);
    return (struct sdl3){0};
}
