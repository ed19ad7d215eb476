/* Makes the promises for the next event and the next key press, each from a listener. */
#include <stdlib.h>

#include <frameloop/extend.h>
#include <frameloop/held.h>

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat/events.h"

struct waiter {
    const char *call;
    floop_promise *promise;
    floop_signal *signal;
    floop_id listener;
};

struct event_copy {
    SDL_Event event;
    void *text[]; /* The text may begin with an array of pointers. */
};

static floop_result copy_event(SDL_Event event)
{
    const floop_result made =
        floop_pointer_new(sizeof(struct event_copy) + event_text_size(&event), NULL);
    if (made.error)
        return floop_error(FLOOP_ENOMEM, "floop_sdl_next_event: out of memory");
    struct event_copy *copy = made.pointer;
    event_copy_text(&event, copy->text);
    copy->event = event;
    return made;
}

static void resolve(struct waiter *waiter, floop_result outcome)
{
    floop_promise *promise = waiter->promise;
    waiter->promise = NULL;
    floop_resolve_held(promise, outcome);
}

static void settle_with_event(floop *loop, const SDL_Event *event, void *data)
{
    struct waiter *waiter = data;
    resolve(waiter, copy_event(*event));
    floop_cancel(loop, waiter->listener);
}

static void settle_with_key(floop *loop, const SDL_Event *event, void *data)
{
    struct waiter *waiter = data;
    if (event->key.repeat)
        return;
    resolve(waiter, floop_number(event_keycode(&event->key)));
    floop_cancel(loop, waiter->listener);
}

/* Runs when the waiter's listener has ended. If the promise is still pending then, the listener was
 * removed by the signal or by a detach, or nobody wants the promise. */
static void release_waiter(void *data)
{
    struct waiter *waiter = data;
    if (waiter->promise) {
        resolve(waiter,
                floop_signal_aborted(waiter->signal)
                    ? floop_signal_reason(waiter->signal)
                    : floop_error(FLOOP_EABORTED, "%s: the window was detached", waiter->call));
    }
    floop_signal_let_go(waiter->signal);
    free(waiter);
}

static void start_waiter(const struct attachment *sdl, Uint32 event_type,
                         floop_sdl_event_fn *settle, floop_signal *signal, struct waiter *waiter)
{
    waiter->listener =
        floop_sdl_listen_named(sdl->handle, event_type, waiter->call, settle, waiter);
    if (!waiter->listener || floop_on_release(sdl->loop, waiter->listener, release_waiter) < 0) {
        resolve(waiter, floop_follow(NULL));
        floop_cancel(sdl->loop, waiter->listener);
        release_waiter(waiter);
    } else if (floop_cancel_if_unwanted(waiter->promise, waiter->listener) < 0 ||
               floop_bind(sdl->loop, waiter->listener, signal) < 0) {
        resolve(waiter, floop_follow(NULL));
        floop_cancel(sdl->loop, waiter->listener);
    }
}

static floop_promise *wait_for(const char *call, const floop_sdl *handle, Uint32 event_type,
                               floop_sdl_event_fn *settle, floop_signal *signal)
{
    const struct attachment *sdl = attachment_require(handle, call);
    if (!sdl)
        return NULL;
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter) {
        floop_fail(FLOOP_ENOMEM, "%s: out of memory", call);
        return NULL;
    }
    floop_promise *promise = floop_promise_create_held(sdl->loop, call);
    if (!promise) {
        free(waiter);
        return NULL;
    }
    *waiter =
        (struct waiter){.call = call, .promise = promise, .signal = floop_signal_hold(signal)};
    start_waiter(sdl, event_type, settle, signal, waiter);
    return promise;
}

floop_promise *floop_sdl_next_event(floop_sdl *sdl, Uint32 event_type, floop_signal *signal)
{
    return wait_for("floop_sdl_next_event", sdl, event_type, settle_with_event, signal);
}

floop_promise *floop_sdl_next_key(floop_sdl *sdl, floop_signal *signal)
{
    return wait_for("floop_sdl_next_key", sdl, SDL_KEYDOWN, settle_with_key, signal);
}
