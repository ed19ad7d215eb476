/* Event targets and listeners, after the DOM standard. */
#ifndef FRAMELOOP_EVENTS_H
#define FRAMELOOP_EVENTS_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

typedef struct floop_target floop_target;

/* An event, borrowed until the listener returns. Only the library makes these, so the struct may
 * grow. */
typedef struct floop_event {
    const char *type;
    floop_target *target;
    floop_result detail;
    floop_id source; /* the socket, server or file watch that fired it; else 0 */
} floop_event;

typedef void floop_listener_fn(floop *loop, const floop_event *event, void *data);

typedef struct floop_listen_options {
    bool once;            /* remove the listener just before its first call */
    floop_signal *signal; /* remove it when this aborts */
    void *reserved[4];
} floop_listen_options;

/* Makes a target, which you release. */
FLOOP_API floop_target *floop_target_create(floop *loop);

/* Removes the target's listeners and frees it. You may call this from one of those listeners, or
 * after floop_destroy. NULL is harmless. A source's target is only borrowed, and stays as it is. */
FLOOP_API void floop_target_release(floop_target *target);

/* Adds a listener for events of `type`, which is copied. Remove it with floop_cancel. Each call
 * adds a listener, even for the same function. A listener does not keep the loop alive. Fails with
 * FLOOP_EABORTED if the signal has already aborted. */
FLOOP_API floop_id floop_listen(floop_target *target, const char *type, floop_listener_fn *fn,
                                const floop_listen_options *options, void *data);

/* Calls the listeners for `type` now, oldest first. A listener that is added during the dispatch
 * does not hear this event, and neither does one that is removed before its turn. */
FLOOP_API int floop_dispatch_event(floop_target *target, const char *type, floop_result detail);

/* Keeps the remaining listeners from hearing `event`, the one that your listener was given. */
FLOOP_API void floop_stop_immediate_propagation(const floop_event *event);

/* Returns a borrowed promise for the detail of the next event of `type`. It rejects if `signal`
 * aborts first, or with FLOOP_EABORTED if the target goes away. If it has lost a race, and nothing
 * holds it or reacts to it any more, a later call removes its listener. */
FLOOP_API floop_promise *floop_next_event(floop_target *target, const char *type,
                                          floop_signal *signal);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_listen_named(floop_target *target, const char *type, const char *name,
                                      floop_listener_fn *fn, const floop_listen_options *options,
                                      void *data);
#define floop_listen(target, type, fn, ...) floop_listen_named(target, type, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
