/* Embedding: running a loop inside another main loop, which is called the host.
 *
 * The host calls floop_dispatch in place of floop_run, and learns when to do so in one of two ways.
 * It can watch floop_fd, and wait no longer than floop_timeout. Or it can give the loop a wake
 * callback, which works on every system. */
#ifndef FRAMELOOP_EMBED_H
#define FRAMELOOP_EMBED_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Returns a descriptor that is readable when floop_dispatch has work, including work that the
 * host's own callbacks schedule. The loop owns it: never read or close it. Fails with FLOOP_ENOTSUP
 * on Windows and the web. */
FLOOP_API int floop_fd(floop *loop);

/* A wake callback. It may run on any thread. It must only tell the host to call floop_dispatch on
 * the loop's thread, as PostMessage does, and must not wait for that thread.
 *
 * In a web page it may call floop_dispatch directly. The browser calls it there in a task of its
 * own, or in the animation frame that the loop has asked for. */
typedef void floop_wake_fn(void *data);

/* Calls `wake` when floop_dispatch has work of any kind, timers too, so the host needs no
 * descriptor and no timeout. After a call, `wake` is not called again until the host has called
 * floop_dispatch or floop_timeout. Now and then the dispatch finds nothing to do.
 *
 * `wake` replaces any earlier function, and NULL removes it. Once this call or floop_destroy has
 * returned, the earlier function is not running. */
FLOOP_API int floop_set_wake_callback(floop *loop, floop_wake_fn *wake, void *data);

/* Returns how long the host may wait: 0 if work is runnable, or a negative number if there is no
 * deadline. Ask before every wait.
 *
 * No callback can start while the host runs a nested loop inside one of our callbacks. There the
 * result is negative, and floop_fd stays unreadable until the host asks again outside the callback.
 *
 * In virtual time, pass the result to floop_advance instead of waiting. Under a host, the virtual
 * clock jumps by itself only to leave an endless chain of tasks. */
FLOOP_API double floop_timeout(floop *loop);

/* Runs the callbacks that are ready, and never blocks. Once `budget_ms` is spent it starts no more
 * tasks or frames, and the next call goes on from there. It always makes some progress. INFINITY
 * means no budget.
 *
 * The budget also pauses a checkpoint of over 1,024 microtasks. It cannot cut a long callback
 * short, but floop_should_yield tells the callback that the time is up. Returns 0, or FLOOP_ENESTED
 * in a callback. */
FLOOP_API int floop_dispatch(floop *loop, double budget_ms);

/* Whether anything is left that would keep floop_run from returning. */
FLOOP_API bool floop_is_alive(floop *loop);

/* Put these two around the code of a foreign callback, such as a GTK signal handler or the callback
 * of your own libuv handle. The code gets an entry on the call stack. If floop_leave empties the
 * stack, it runs the microtasks, and nothing else. `name` may be NULL, and must outlive the
 * loop. */
FLOOP_API int floop_enter(floop *loop, const char *name);
FLOOP_API int floop_leave(floop *loop);

/* Lets the host choose when frames run, or gives that back to the loop if `wanted` is NULL. The
 * loop calls `wanted` when it needs a frame, and `wanted` must only arrange for the host to call
 * floop_frame_tick later.
 *
 * `wanted` is called inside the frame request or, for a request made during a frame, as that frame
 * ends. It is not called again until after the next tick. */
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
