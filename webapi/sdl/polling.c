#include "webapi/sdl/polling.h"

#include <math.h>
#include <string.h>

#include <frameloop/extend.h>

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat.h"
#include "webapi/sdl/connection.h"
#include "webapi/sdl/held_focus.h"

static const double DEFAULT_WAIT_MS = 8;
static const double UNFOCUSED_WAIT_MS = 250;
static const double LOWEST_GAMEPAD_HZ = 1;
static const double HIGHEST_GAMEPAD_HZ = 8000;

static double gamepad_wait_ms;

/* True while an input method is composing text. It talks to SDL over D-Bus, which does not wake the
 * loop, for example when the user picks a word from its list with the mouse. */
static bool composing;

static bool gamepad_is_open(void)
{
    const int count = SDL_WasInit(SDL_INIT_JOYSTICK) ? SDL_NumJoysticks() : 0;
    for (int i = 0; i < count; i++) {
        if (SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(i)))
            return true;
    }
    return false;
}

static bool key_is_held(void)
{
    int count;
    const Uint8 *keys = SDL_GetKeyboardState(&count);
    return memchr(keys, SDL_PRESSED, (size_t)count) != NULL;
}

static double wayland_wait(void)
{
    /* Wayland leaves key repeat to the client, and SDL makes the repeats only while pumping. */
    if (key_is_held())
        return DEFAULT_WAIT_MS;
    if (!is_sdl2_compat())
        return INFINITY;
    /* SDL3 has a thread that also reads the connection, and may empty it before we have woken. */
    return SDL_GetKeyboardFocus() || SDL_GetMouseFocus() ? DEFAULT_WAIT_MS : UNFOCUSED_WAIT_MS;
}

static double display_wait(void)
{
    if (composing || (connection_kind() == CONNECTION_NONE && connection_has_display()))
        return DEFAULT_WAIT_MS;
    return connection_kind() == CONNECTION_WAYLAND ? wayland_wait() : INFINITY;
}

void polling_reset(void)
{
    gamepad_wait_ms = DEFAULT_WAIT_MS;
    composing = false;
    held_focus_reset();
}

void polling_observe(const SDL_Event *event)
{
    if (event->type == SDL_TEXTEDITING)
        composing = event->edit.text[0] != '\0';
    else if (event->type == SDL_TEXTEDITING_EXT)
        composing = true;
    else if (event->type == SDL_TEXTINPUT ||
             (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_FOCUS_LOST))
        composing = false;
}

double polling_wait(const floop *loop)
{
    const double display = display_wait();
    const double focus = held_focus_wait(loop);
    const double gamepad = gamepad_is_open() ? gamepad_wait_ms : INFINITY;
    return SDL_min(SDL_min(display, focus), gamepad);
}

int floop_sdl_set_gamepad_rate(floop_sdl *sdl, double hz)
{
    if (!attachment_require(sdl, __func__))
        return floop_last_error();
    if (hz != 0 && !(hz >= LOWEST_GAMEPAD_HZ && hz <= HIGHEST_GAMEPAD_HZ))
        return floop_fail(FLOOP_EINVAL, "%s: %g Hz is not from %g to %g", __func__, hz,
                          LOWEST_GAMEPAD_HZ, HIGHEST_GAMEPAD_HZ);
    gamepad_wait_ms = hz == 0 ? DEFAULT_WAIT_MS : 1000 / hz;
    return 0;
}
