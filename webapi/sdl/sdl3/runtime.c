#include "webapi/sdl/compat/runtime.h"

#include <frameloop/extend.h>

/* SDL2's SDL_GetVersion would write through an argument that we do not pass. Starting no subsystem
 * succeeds in both, for which SDL3 returns true and SDL2 returns 0. */
int runtime_check_version(const char *call)
{
    if (SDL_InitSubSystem(0))
        return 0;
    return floop_fail(FLOOP_EINVAL, "%s: this is frameloop-sdl3, but the program links SDL2", call);
}

bool runtime_is_sdl3(void)
{
    return true;
}

SDL_threadID runtime_thread_id(void)
{
    return SDL_GetCurrentThreadID();
}

bool runtime_has_open_joystick(void)
{
    int count = 0;
    SDL_JoystickID *ids = SDL_WasInit(SDL_INIT_JOYSTICK) ? SDL_GetJoysticks(&count) : NULL;
    bool is_open = false;
    for (int i = 0; ids && i < count && !is_open; i++)
        is_open = SDL_GetJoystickFromID(ids[i]) != NULL;
    SDL_free(ids);
    return is_open;
}
