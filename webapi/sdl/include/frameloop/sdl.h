/* SDL2 windows: input, presenting and vsync. Link frameloop-sdl2. For SDL3, include
 * <frameloop/sdl3.h> instead, which has the same calls.
 *
 * The program owns its window and renderer. Once one is attached, the loop reads SDL's event queue
 * and presents after each frame, so the program does neither. SDL has one queue, so one loop at a
 * time can have attachments, and it must run on the thread that initialised SDL's video. On Windows
 * the loop goes on while the user drags or resizes a window, or has its system menu open. */
#ifndef FRAMELOOP_SDL_H
#define FRAMELOOP_SDL_H

/* clang-format off */
#ifndef FRAMELOOP_SDL3_H
#ifdef SDL_platform_defines_h_ /* Every header of SDL3 includes this one. */
#error "<frameloop/sdl.h> is for SDL2. With SDL3, include <frameloop/sdl3.h> and link frameloop-sdl3."
#endif
#ifdef __has_include
#if !__has_include(<SDL.h>)
#error "<frameloop/sdl.h> is for SDL2, and needs the flags of frameloop-sdl2. With frameloop-sdl3, include <frameloop/sdl3.h>."
#endif
#endif
#include <SDL.h>
#if SDL_MAJOR_VERSION != 2
#error "<frameloop/sdl.h> is for SDL2. With SDL3, include <frameloop/sdl3.h> and link frameloop-sdl3."
#endif
/* Both SDLs guard SDL.h with one macro, so a later <SDL3/SDL.h> would be skipped in silence. Without
 * the guard it is read, and soon comes to this name, which SDL2 does not have. */
#ifdef __has_include
#if __has_include(<SDL3/SDL.h>)
#undef SDL_h_
#ifdef __GNUC__ /* SDL2's own SDL.h may now be read twice. */
#pragma GCC diagnostic ignored "-Wredundant-decls"
#endif
#define SDL_AsyncIO _Pragma("GCC error \"<frameloop/sdl.h> is for SDL2. With SDL3, include <frameloop/sdl3.h> and link frameloop-sdl3.\"")
#endif
#endif
#endif
/* clang-format on */

#include <frameloop/frameloop.h>

FLOOP_BEGIN_DECLS

/* Set this SDL hint, or the environment variable, to "0" at any time, and the loop ignores the
 * display server's vsync events, or on Windows the compositor's clock. It then goes by how long
 * presents block. */
#define FLOOP_SDL_HINT_VSYNC_EVENTS "FLOOP_VSYNC_EVENTS"

/* A window's attachment to a loop. */
typedef struct floop_sdl floop_sdl;

/* Shows what the frame drew, as SDL_GL_SwapWindow does. `paces` is true for the window that paces
 * the loop, which should wait for vsync; any other window should not. */
typedef void floop_sdl_present_fn(floop *loop, SDL_Window *window, bool paces, void *data);

/* Give a renderer, or a window and a present function. With no window at all, the attachment hears
 * every event. */
typedef struct floop_sdl_options {
    SDL_Renderer *renderer;        /* turn its vsync on to get vsync */
    SDL_Window *window;            /* default: the renderer's */
    floop_sdl_present_fn *present; /* default: SDL_RenderPresent, if there is a renderer */
    void *data;                    /* for `present` */
    void *reserved[8];
} floop_sdl_options;

/* Attaches a window. Of several, the first visible one paces frames and the others present without
 * waiting; while all are hidden or minimised, no frame runs. An attachment keeps the loop alive
 * only through its listeners.
 *
 * Returns NULL with FLOOP_EINVAL if SDL's events are not initialised, the program runs on the other
 * major version of SDL, or the window is already attached or is not the renderer's, and with
 * FLOOP_EBUSY if another loop has attachments. Calls that are then given the NULL fail too, and
 * leave that error as it is. */
FLOOP_API floop_sdl *floop_sdl_attach(floop *loop, const floop_sdl_options *options);

/* Removes the attachment and its listeners, also from inside one of them. floop_destroy does this
 * too; do one of the two before SDL_Quit. NULL is harmless, and so is an attachment that has ended,
 * with which every other call fails with FLOOP_ESTALE. */
FLOOP_API int floop_sdl_detach(floop_sdl *sdl);

/* The id for floop_bind and floop_on_release. Cancelling it detaches. */
FLOOP_API floop_id floop_sdl_id(const floop_sdl *sdl);

/* The event is borrowed until the listener returns. So is any text that it points to, such as a
 * drop's: do not free it. */
typedef void floop_sdl_event_fn(floop *loop, const SDL_Event *event, void *data);

/* An `event_type` that stands for all. */
#define FLOOP_SDL_ANY_EVENT ((Uint32)0)

/* Runs `fn` for each event of this type that is for this window or for none, such as SDL_QUIT and a
 * gamepad's. Listeners run oldest first, in the poll phase or at the start of a frame, each
 * followed by microtasks. One that is added meanwhile does not hear the event. A listener keeps the
 * loop alive; remove it with floop_cancel or floop_bind. If listeners fall behind, consecutive
 * motion events are merged into the last, with the sum of their relative motion. */
FLOOP_API floop_id floop_sdl_listen(floop_sdl *sdl, Uint32 event_type, floop_sdl_event_fn *fn,
                                    void *data);

/* The same, for the next such event only. */
FLOOP_API floop_id floop_sdl_listen_once(floop_sdl *sdl, Uint32 event_type, floop_sdl_event_fn *fn,
                                         void *data);

/* Borrowed promises for the next event of a type, whose `pointer` is a const SDL_Event, and for the
 * next key press that is no repeat, whose `number` is its SDL_Keycode. They keep the loop alive.
 * They reject with the reason of `signal`, which may be NULL, or with FLOOP_EABORTED on detaching.
 * To wait three seconds at most, pass floop_signal_timeout(loop, 3000). */
FLOOP_API floop_promise *floop_sdl_next_event(floop_sdl *sdl, Uint32 event_type,
                                              floop_signal *signal);
FLOOP_API floop_promise *floop_sdl_next_key(floop_sdl *sdl, floop_signal *signal);

/* Leaves this window as it is at the end of the frame in progress, in which nothing was drawn to
 * it. Fails with FLOOP_EINVAL outside a frame. */
FLOOP_API int floop_sdl_skip_present(floop_sdl *sdl);

/* Sets how often the loop wakes to read gamepads and joysticks while one is open: 1 to 8,000 Hz, or
 * 0 for the default of 125. With none open it does not wake for them, and a new one is noticed when
 * it next wakes for another reason. The rate holds until the last attachment ends. */
FLOOP_API int floop_sdl_set_gamepad_rate(floop_sdl *sdl, double hz);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_sdl_listen_named(floop_sdl *sdl, Uint32 event_type, const char *name,
                                          floop_sdl_event_fn *fn, void *data);
FLOOP_API floop_id floop_sdl_listen_once_named(floop_sdl *sdl, Uint32 event_type, const char *name,
                                               floop_sdl_event_fn *fn, void *data);
#ifndef FRAMELOOP_SDL3_H
#define floop_sdl_listen(sdl, event_type, fn, ...) \
    floop_sdl_listen_named(sdl, event_type, #fn, fn, __VA_ARGS__)
#define floop_sdl_listen_once(sdl, event_type, fn, ...) \
    floop_sdl_listen_once_named(sdl, event_type, #fn, fn, __VA_ARGS__)
#endif

FLOOP_END_DECLS

#endif
