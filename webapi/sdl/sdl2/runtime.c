#include "webapi/sdl/compat/runtime.h"

#include <frameloop/extend.h>

/* SDL3's function of this name takes no argument, and so leaves the version at 0. */
static SDL_version linked_version(void)
{
    SDL_version version = {0};
    SDL_GetVersion(&version);
    return version;
}

int runtime_check_version(const char *call)
{
    if (linked_version().major == 2)
        return 0;
    return floop_fail(FLOOP_EINVAL, "%s: this is frameloop-sdl2, but the program links SDL3", call);
}

/* The patch numbers of sdl2-compat start at 50. */
bool runtime_is_sdl3(void)
{
    return linked_version().patch >= 50;
}

SDL_threadID runtime_thread_id(void)
{
    return SDL_ThreadID();
}

bool runtime_has_open_joystick(void)
{
    const int count = SDL_WasInit(SDL_INIT_JOYSTICK) ? SDL_NumJoysticks() : 0;
    for (int i = 0; i < count; i++) {
        if (SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(i)))
            return true;
    }
    return false;
}
