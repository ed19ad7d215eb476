/* Embedding: for a host that owns the main loop.
 *
 * The host watches floop_fd, asks floop_timeout before every wait, and calls floop_dispatch when
 * the descriptor is readable or the time is up. Or it calls floop_dispatch whenever its wake
 * callback asks, which works on every system. */
#ifndef FRAMELOOP_EMBED_H
#define FRAMELOOP_EMBED_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* A descriptor that is readable when floop_dispatch has work, also work that the host's own
 * callbacks schedule. The loop owns it: never read or close it. Negative if the call fails, as it
 * does on Windows and the web with FLOOP_ENOTSUP. */
FLOOP_API int floop_fd(floop *loop);

/* Runs on any thread. It must only tell the host to call floop_dispatch on the loop's thread, as
 * PostMessage does, and must not wait for that thread. In a web page it may dispatch by itself. */
typedef void floop_wake_fn(void *data);

/* Has `wake` called when floop_dispatch has work of any kind, timers too, so the host needs no
 * descriptor and no timeout. It is called once, and again only after the next dispatch or
 * floop_timeout; now and then the dispatch finds nothing. It replaces any earlier function, and
 * NULL ends the calls. Once this or floop_destroy returns, the earlier function is not running. */
FLOOP_API int floop_set_wake_callback(floop *loop, floop_wake_fn *wake, void *data);

/* How long the host may wait: 0 if work is runnable, negative if there is no deadline. In a host
 * loop nested inside one of our callbacks it is negative, and floop_fd goes quiet until the host
 * asks again outside it. In virtual time the host "waits" with floop_advance. */
FLOOP_API double floop_timeout(floop *loop);

/* Runs what is runnable, and never blocks. It starts no task or frame after `budget_ms`, but always
 * makes progress; the next call goes on from there. A checkpoint of over 1,024 microtasks is paused
 * too. INFINITY means no budget. Returns 0, or FLOOP_ENESTED in a callback. */
FLOOP_API int floop_dispatch(floop *loop, double budget_ms);

/* Whether anything is left that would keep floop_run from returning. */
FLOOP_API bool floop_is_alive(floop *loop);

/* Brackets a foreign callback, such as a GTK signal or a raw libuv handle's. It gets an entry on
 * the call stack, and if floop_leave empties the stack, microtasks run, and nothing else. `name`
 * may be NULL, and must outlive the loop. Brackets nest 32 deep. */
FLOOP_API int floop_enter(floop *loop, const char *name);
FLOOP_API int floop_leave(floop *loop);

/* Hands the frame clock to the host, or takes it back if `wanted` is NULL. The loop then runs no
 * frame by itself: it calls `wanted` when one is needed, from inside the request or as the frame
 * that made the request ends, and again only after the next tick. `wanted` must only arrange for
 * floop_frame_tick to be called later. */
FLOOP_API int floop_set_frame_clock(floop *loop, floop_fn *wanted, void *data);

/* Runs the requested frame, if there is one. `time_ms` is its timestamp on floop_now's clock, or
 * negative for now; `period_ms` is the display's period, or 0 if unknown. NaN, or a negative
 * period, is FLOOP_EINVAL. In a callback it fails with FLOOP_ENESTED, and `wanted` is called again
 * once the callback has returned. */
FLOOP_API int floop_frame_tick(floop *loop, double time_ms, double period_ms);

/* Whether a frame has been requested and has not run yet. */
FLOOP_API bool floop_frame_wanted(const floop *loop);

FLOOP_END_DECLS

#endif
