#include "webapi/sdl/polling.h"

#include <math.h>

#include <frameloop/extend.h>

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat/events.h"
#include "webapi/sdl/compat/runtime.h"
#include "webapi/sdl/connection.h"

static const double LOWEST_GAMEPAD_HZ = 1;
static const double HIGHEST_GAMEPAD_HZ = 8000;

static double gamepad_wait_ms;

/* True while an input method is composing text. It talks to SDL over D-Bus, which does not wake the
 * loop, for example when the user picks a word from its list with the mouse. */
static bool composing;

void polling_reset(void)
{
    gamepad_wait_ms = INPUT_POLL_MS;
    composing = false;
}

void polling_observe(const SDL_Event *event)
{
    const char *composition = event_composition(event);
    if (composition)
        composing = composition[0] != '\0';
    else if (event->type == SDL_TEXTINPUT ||
             event_window_change(event) == SDL_WINDOWEVENT_FOCUS_LOST)
        composing = false;
}

double polling_wait(void)
{
    const double text = composing ? INPUT_POLL_MS : INFINITY;
    const double gamepad = runtime_has_open_joystick() ? gamepad_wait_ms : INFINITY;
    return SDL_min(text, gamepad);
}

int floop_sdl_set_gamepad_rate(floop_sdl *sdl, double hz)
{
    static const char call[] = "floop_sdl_set_gamepad_rate";
    if (!attachment_require(sdl, call))
        return floop_last_error();
    if (hz != 0 && !(hz >= LOWEST_GAMEPAD_HZ && hz <= HIGHEST_GAMEPAD_HZ))
        return floop_fail(FLOOP_EINVAL, "%s: %g Hz is not from %g to %g", call, hz,
                          LOWEST_GAMEPAD_HZ, HIGHEST_GAMEPAD_HZ);
    gamepad_wait_ms = hz == 0 ? INPUT_POLL_MS : 1000 / hz;
    return 0;
}
