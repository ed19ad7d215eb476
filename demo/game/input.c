#include "input.h"

#define STICK_DEAD_ZONE 0.2F

static const struct {
    const char *action;
    SDL_Keycode key;
    SDL_GameControllerButton button;
} bindings[] = {
    {"select", SDLK_RETURN, SDL_CONTROLLER_BUTTON_START},
    {"select", SDLK_KP_ENTER, SDL_CONTROLLER_BUTTON_INVALID},
    {"select", SDLK_p, SDL_CONTROLLER_BUTTON_INVALID},
    {"back", SDLK_ESCAPE, SDL_CONTROLLER_BUTTON_INVALID},
    {"leave", SDLK_q, SDL_CONTROLLER_BUTTON_BACK},
    {"fire", SDLK_SPACE, SDL_CONTROLLER_BUTTON_A},
};

static void act(struct game *game, const char *action)
{
    floop_dispatch_event(game->actions, action, floop_nothing());
}

static void on_key(floop *loop, const SDL_Event *event, void *game)
{
    for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
        if (bindings[i].key == event->key.keysym.sym && !event->key.repeat)
            act(game, bindings[i].action);
    }
}

static void on_button(floop *loop, const SDL_Event *event, void *game)
{
    for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
        if (bindings[i].button == event->cbutton.button)
            act(game, bindings[i].action);
    }
}

static struct controls read_keyboard(void)
{
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    const bool left = down[SDL_SCANCODE_LEFT] || down[SDL_SCANCODE_A];
    const bool right = down[SDL_SCANCODE_RIGHT] || down[SDL_SCANCODE_D];
    return (struct controls){
        .turn = (float)(right - left),
        .thrust = down[SDL_SCANCODE_UP] || down[SDL_SCANCODE_W],
        .fire = down[SDL_SCANCODE_SPACE],
    };
}

static void add_gamepad(struct controls *controls, SDL_GameController *pad)
{
    const float stick =
        (float)SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTX) / SDL_JOYSTICK_AXIS_MAX;
    const int cross = SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT) -
                      SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    const float turn = controls->turn + (float)cross + (fabsf(stick) > STICK_DEAD_ZONE ? stick : 0);
    controls->turn = SDL_clamp(turn, -1, 1);
    controls->thrust |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_B) ||
                        SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_UP);
    controls->fire |= SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_A);
}

static void read_held(floop *loop, const SDL_Event *event, void *data)
{
    struct game *game = data;
    game->held = read_keyboard();
    for (int i = 0; i < SDL_NumJoysticks(); i++) {
        SDL_GameController *pad =
            SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(i));
        if (pad)
            add_gamepad(&game->held, pad);
    }
}

static void on_gamepad_added(floop *loop, const SDL_Event *event, void *game)
{
    SDL_GameControllerOpen(event->cdevice.which);
}

static void on_gamepad_removed(floop *loop, const SDL_Event *event, void *game)
{
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
    act(game, "away");
}

static void on_window(floop *loop, const SDL_Event *event, void *game)
{
    const Uint8 change = event->window.event;
    if (change == SDL_WINDOWEVENT_FOCUS_LOST || change == SDL_WINDOWEVENT_MINIMIZED)
        act(game, "away");
    else if (change == SDL_WINDOWEVENT_EXPOSED)
        act(game, "exposed");
}

static void on_quit(floop *loop, const SDL_Event *event, void *game)
{
    game_quit(game);
}

bool input_listen(struct game *game, floop_sdl *sdl)
{
    /* If this fails, there is still the keyboard. */
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);

    return sdl && floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, read_held, game) &&
           floop_sdl_listen(sdl, SDL_KEYDOWN, on_key, game) &&
           floop_sdl_listen(sdl, SDL_CONTROLLERBUTTONDOWN, on_button, game) &&
           floop_sdl_listen(sdl, SDL_CONTROLLERDEVICEADDED, on_gamepad_added, game) &&
           floop_sdl_listen(sdl, SDL_CONTROLLERDEVICEREMOVED, on_gamepad_removed, game) &&
           floop_sdl_listen(sdl, SDL_WINDOWEVENT, on_window, game) &&
           floop_sdl_listen(sdl, SDL_QUIT, on_quit, game) &&
           floop_bind(game->loop, floop_sdl_id(sdl), floop_controller_signal(game->running)) == 0;
}
