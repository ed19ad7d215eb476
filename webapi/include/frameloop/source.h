/* Sources: streams, sockets, servers and file watches, which fire events until they close.
 *
 * A source is an id, so there is nothing to release. Once it has closed, calls on it fail with
 * FLOOP_ESTALE, except for the late calls that <frameloop/stream.h> allows. A listener finds the id
 * in `event->source`.
 *
 * A source keeps the loop alive, unless its own header says otherwise. After floop_keep_alive with
 * false, it does so only until its queued writes are sent.
 *
 * floop_cancel, floop_destroy, or the abort of a signal given to floop_bind closes a source at
 * once, with no further event. Its listeners end with it, so floop_on_release on one of them can
 * free your state for a connection. */
#ifndef FRAMELOOP_SOURCE_H
#define FRAMELOOP_SOURCE_H

#include <frameloop/events.h>

FLOOP_BEGIN_DECLS

/* Adds a listener to a source, as floop_listen does with no options. If the source never fires
 * `type`, the call fails with FLOOP_EINVAL, and the message lists the events that it does fire. */
FLOOP_API floop_id floop_on(floop *loop, floop_id source, const char *type, floop_listener_fn *fn,
                            void *data);

/* Gives the source's event target, for floop_listen and floop_next_event, or NULL if the call
 * fails. The source owns the target: never release it, and ask again after the loop has run. */
FLOOP_API floop_target *floop_source_target(floop *loop, floop_id source);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_on_named(floop *loop, floop_id source, const char *type, const char *name,
                                  floop_listener_fn *fn, void *data);
#define floop_on(loop, source, type, fn, ...) \
    floop_on_named(loop, source, type, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
