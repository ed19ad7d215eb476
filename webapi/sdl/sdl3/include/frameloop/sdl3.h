/* SDL3 windows, also under SDL's main callbacks. Link frameloop-sdl3.
 *
 * This header has all the calls of <frameloop/sdl.h>, under the same names, for SDL3's types and
 * events. A window that SDL knows to be occluded counts as hidden. The library's symbols begin with
 * floop_sdl3_, so code for one SDL cannot link against the other's add-on. */
#ifndef FRAMELOOP_SDL3_H
#define FRAMELOOP_SDL3_H

/* clang-format off */
#if defined(SDL_stdinc_h_) && !defined(SDL_platform_defines_h_)
#error "<frameloop/sdl3.h> is for SDL3. With SDL2, include <frameloop/sdl.h> and link frameloop-sdl2."
#endif
#ifdef __has_include
#if __has_include(<SDL_syswm.h>) /* Only SDL2's flags make this header visible. */
#error "<frameloop/sdl3.h> is for SDL3, but these are the flags of SDL2 or frameloop-sdl2. Use those of frameloop-sdl3 alone."
#endif
#endif
#include <SDL3/SDL.h>
/* Both SDLs guard SDL.h with one macro, so a later one of SDL2's would be skipped in silence. Without
 * the guard it is read, and soon comes to this name, which SDL3 does not have. */
#undef SDL_h_
#define SDL_RWFromFP _Pragma("GCC error \"<frameloop/sdl3.h> is for SDL3. With SDL2, include <frameloop/sdl.h> and link frameloop-sdl2.\"")

#define floop_sdl_app_event floop_sdl3_app_event
#define floop_sdl_app_iterate floop_sdl3_app_iterate
#define floop_sdl_attach floop_sdl3_attach
#define floop_sdl_detach floop_sdl3_detach
#define floop_sdl_id floop_sdl3_id
#define floop_sdl_listen floop_sdl3_listen
#define floop_sdl_listen_named floop_sdl3_listen_named
#define floop_sdl_listen_once floop_sdl3_listen_once
#define floop_sdl_listen_once_named floop_sdl3_listen_once_named
#define floop_sdl_next_event floop_sdl3_next_event
#define floop_sdl_next_key floop_sdl3_next_key
#define floop_sdl_set_gamepad_rate floop_sdl3_set_gamepad_rate
#define floop_sdl_skip_present floop_sdl3_skip_present

#include <frameloop/sdl.h>

#define floop_sdl3_listen(sdl, event_type, fn, ...) \
    floop_sdl_listen_named(sdl, event_type, #fn, fn, __VA_ARGS__)
#define floop_sdl3_listen_once(sdl, event_type, fn, ...) \
    floop_sdl_listen_once_named(sdl, event_type, #fn, fn, __VA_ARGS__)
/* clang-format on */

FLOOP_BEGIN_DECLS

/* Call this from SDL_AppIterate, and return its result. It runs the loop, and sleeps while that is
 * idle, until SDL has events for SDL_AppEvent. It then returns SDL_APP_CONTINUE. After floop_stop
 * it returns SDL_APP_SUCCESS; unlike floop_run, it does not end when nothing keeps the loop alive.
 *
 * If SDL calls it again from inside, as during a live resize, it returns SDL_APP_CONTINUE at once.
 * It returns SDL_APP_FAILURE, and sets the last error, where floop_sdl_attach or floop_run would
 * fail. */
FLOOP_API SDL_AppResult floop_sdl_app_iterate(floop *loop);

/* Call this from SDL_AppEvent, and return its result. SDL may call that on another thread or inside
 * a pump, so this only copies the event and its text. Listeners hear the copy on the loop's thread,
 * when the loop next runs. Input that a frame finds is still heard before that frame draws. With no
 * attachment the event is dropped.
 *
 * Listeners do not hear an event that SDL_AppEvent does not pass on. But a run of your own, such as
 * floop_run_until in SDL_AppInit, reads SDL's queue directly: listeners hear those events, and
 * SDL_AppEvent does not.
 *
 * Returns SDL_APP_CONTINUE, or SDL_APP_FAILURE with FLOOP_ENOMEM, or with FLOOP_EINVAL for NULL. */
FLOOP_API SDL_AppResult floop_sdl_app_event(const SDL_Event *event);

FLOOP_END_DECLS

#endif
