/* Running a loop inside a GLib main context, such as GTK's. Link frameloop-glib. */
#ifndef FRAMELOOP_GLIB_H
#define FRAMELOOP_GLIB_H

#include <glib.h>

#include <frameloop/frameloop.h>

FLOOP_BEGIN_DECLS

typedef struct floop_glib_options {
    GMainContext *context; /* which the loop's own thread iterates; default the global one */
    int priority;          /* of the source; default G_PRIORITY_DEFAULT */
    double budget_ms;      /* work done before lower priorities, such as redrawing, get a turn;
                              default 1 */
    void *reserved[4];
} floop_glib_options;

/* Adds a GSource that runs the loop's callbacks, in place of floop_run. It wakes the context only
 * when there is work. Cancel the id to remove the source, as floop_destroy also does. The id does
 * not keep the loop alive.
 *
 * GLib runs only the highest priority that is ready, and GTK redraws at a low one. So after
 * `budget_ms` of work the source skips one iteration of the context. An iteration that dispatched
 * nothing therefore does not prove that the loop is out of work: ask floop_timeout.
 *
 * The skipped iteration may be one that dispatches nothing, as in g_main_context_pending. So after
 * 4 ms of unbroken work, or one budget if that is longer, the source also makes one non-blocking
 * iteration itself. The sources that run in it see a g_main_depth that is one higher. */
FLOOP_API floop_id floop_glib_attach(floop *loop, const floop_glib_options *options);

/* Runs a modal dialog. Its result resolves the promise of floop_glib_modal. */
typedef floop_result floop_glib_modal_fn(floop *loop, void *data);

/* Calls `fn` from `context` (NULL for the global one) as soon as the loop's call stack is empty,
 * and returns a borrowed promise for its result. `fn` may run a nested main loop, as a modal dialog
 * does, and timers, frames and I/O go on meanwhile.
 *
 * Anything that `fn` borrows from the loop lasts only until `fn` iterates the context. The pending
 * call keeps the loop alive. If the loop is destroyed first, `fn` never runs. */
FLOOP_API floop_promise *floop_glib_modal(floop *loop, GMainContext *context,
                                          floop_glib_modal_fn *fn, void *data);

FLOOP_END_DECLS

#endif
