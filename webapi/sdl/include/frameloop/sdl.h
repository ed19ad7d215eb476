/* SDL2 windows: input, presenting and vsync. Link frameloop-sdl2. For SDL3, include
 * <frameloop/sdl3.h> instead, which has the same calls.
 *
 * The program owns its window and renderer. Once one is attached, the loop reads SDL's event queue
 * and presents after each frame, so the program does neither. SDL has one queue, so one loop at a
 * time can have attachments, and it must run on the thread that initialised SDL's video.
 *
 * SDL's handlers for SIGINT and SIGTERM wake the loop. If you also give those signals to
 * floop_on_os_signal, end that id and the attachment in the reverse order of their making, since
 * each puts back the handler that it found.
 *
 * Another thread may read the display's connection, and the loop would then sleep through input.
 * Graphics drivers do so, and SDL3's cursor thread. So on X11 and Wayland the add-on starts one
 * thread, which sleeps while the window is idle.
 * The kernel sends that thread a SIGURG when data arrives, and it wakes the loop if the loop has
 * not pumped 2 ms later.
 *
 * The SIGURG runs no handler, but a program that blocks it in all threads to read it from a
 * signalfd may lose one. If the program has set O_ASYNC on the connection before attaching, no
 * thread is started. With SDL3 on Wayland the loop then looks for input every 8 ms while a window
 * has the focus, else every 250 ms. */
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

/* Give a renderer, or a window and a present function. An attachment with no window hears every
 * event. */
typedef struct floop_sdl_options {
    SDL_Renderer *renderer;        /* turn its vsync on to get vsync */
    SDL_Window *window;            /* default: the renderer's */
    floop_sdl_present_fn *present; /* default: SDL_RenderPresent, if there is a renderer */
    void *data;                    /* for `present` */
    void *reserved[8];
} floop_sdl_options;

/* Attaches a window. An attachment keeps the loop alive only through its listeners and promises.
 *
 * Of several windows, the first visible one paces frames. The others present just before it, with
 * their vsync turned off; detaching restores a renderer's setting. While all are hidden or
 * minimised, no frame runs.
 *
 * Wayland does not tell SDL2 that a window is out of sight. So a window counts as hidden once the
 * compositor has left a frame unanswered for 90 ms, and until it answers. If vsync events are off,
 * each present blocks until SDL's own timeout instead, and timers and I/O wait for it.
 *
 * Returns NULL with FLOOP_EINVAL if SDL's events are not initialised, the program runs on the other
 * major version of SDL, or the window is already attached or is not the renderer's. Returns NULL
 * with FLOOP_EBUSY if another loop has attachments. Calls that are then given the NULL fail too,
 * and leave that error as it is. */
FLOOP_API floop_sdl *floop_sdl_attach(floop *loop, const floop_sdl_options *options);

/* Removes the attachment and its listeners. You may call it from one of them. floop_destroy
 * detaches too, and one of the two must come before SDL_Quit. Detaching NULL, or detaching twice,
 * is harmless. Every other call fails with FLOOP_ESTALE on an attachment that has ended. */
FLOOP_API int floop_sdl_detach(floop_sdl *sdl);

/* The id for floop_bind and floop_on_release. Cancelling it detaches. */
FLOOP_API floop_id floop_sdl_id(const floop_sdl *sdl);

/* A listener. The event is borrowed until the listener returns. So is any text that it points to,
 * such as the path of a dropped file: do not free it. */
typedef void floop_sdl_event_fn(floop *loop, const SDL_Event *event, void *data);

/* An `event_type` that stands for all. */
#define FLOOP_SDL_ANY_EVENT ((Uint32)0)

/* Runs `fn` for each event of this type that is for this window or for none, such as SDL_QUIT and a
 * gamepad's. Listeners run oldest first, in the poll phase or at the start of a frame, each
 * followed by microtasks. One that is added during an event does not hear that event. A listener
 * keeps the loop alive; remove it with floop_cancel or floop_bind.
 *
 * If listeners fall behind, consecutive motion events are merged into the last, with the sum of
 * their relative motion. A merge ends at any other event, and at another window, device, finger or
 * state of the buttons.
 *
 * Merging begins once motion would take over 1 ms at the start of a frame, or 8 ms in the poll
 * phase, by floop_now. That counts the time of motion listeners and their microtasks since the loop
 * last caught up with SDL's queue. It adds the lower of their last two costs for the next event.
 * Tasks and frames that run during the backlog count too, except for the longest stretch of them.
 * So one slow call or task merges nothing.
 *
 * A flood is a merge whose events would have taken a whole period one by one. Under a flood,
 * listeners that need over 1 ms for an event are called once in each frame, while frames are
 * requested, so that they make no frame late. Motion waits two periods at most, and not at all if
 * another kind of event is behind it. */
FLOOP_API floop_id floop_sdl_listen(floop_sdl *sdl, Uint32 event_type, floop_sdl_event_fn *fn,
                                    void *data);

/* The same, for the next such event only. */
FLOOP_API floop_id floop_sdl_listen_once(floop_sdl *sdl, Uint32 event_type, floop_sdl_event_fn *fn,
                                         void *data);

/* Borrowed promises for input. The first fulfils with the next event of a type: its `pointer` is a
 * const SDL_Event, which lasts with its text as long as the result. The second fulfils with the
 * next key press that is not a repeat: its `number` is the SDL_Keycode.
 *
 * They keep the loop alive. They reject with the reason of `signal`, which may be NULL, or with
 * FLOOP_EABORTED on detaching. To wait three seconds at most, pass floop_signal_timeout(loop,
 * 3000). */
FLOOP_API floop_promise *floop_sdl_next_event(floop_sdl *sdl, Uint32 event_type,
                                              floop_signal *signal);
FLOOP_API floop_promise *floop_sdl_next_key(floop_sdl *sdl, floop_signal *signal);

/* Keeps this window from being presented at the end of the current frame. Call it in a frame that
 * drew nothing to the window. Fails with FLOOP_EINVAL outside a frame. */
FLOOP_API int floop_sdl_skip_present(floop_sdl *sdl);

/* Sets how often the loop wakes to read gamepads and joysticks while one is open: 1 to 8,000 Hz, or
 * 0 for the default of 125. The rate holds until the last attachment ends, and does not affect the
 * mouse or the keyboard. */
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
