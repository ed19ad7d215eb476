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
 * when there is work. Cancel the id to remove it, as floop_destroy also does; it does not keep the
 * loop alive. */
FLOOP_API floop_id floop_glib_attach(floop *loop, const floop_glib_options *options);

/* What it returns resolves the promise. */
typedef floop_result floop_glib_modal_fn(floop *loop, void *data);

/* Calls `fn` from `context` (NULL for the global one) as soon as the loop's call stack is empty,
 * and returns a borrowed promise for its result. `fn` may run a nested main loop, as a modal dialog
 * does, and timers, frames and I/O go on meanwhile. So what `fn` borrows is lost once it iterates
 * the context. The call keeps the loop alive; if that is destroyed first, `fn` never runs. */
FLOOP_API floop_promise *floop_glib_modal(floop *loop, GMainContext *context,
                                          floop_glib_modal_fn *fn, void *data);

FLOOP_END_DECLS

#endif
