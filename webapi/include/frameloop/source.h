/* Sources: streams, sockets, servers and file watches, which fire events until they close.
 *
 * A source is an id, so there is nothing to release and a stale one is harmless: calls on it fail
 * with FLOOP_ESTALE. It keeps the loop alive unless floop_keep_alive says otherwise. floop_cancel,
 * or the abort of a signal given to floop_bind, closes it at once with no further event. Its
 * listeners end with it, so floop_on_release on one of them frees per-connection state.
 *
 * A listener finds the id in `event->source`. */
#ifndef FRAMELOOP_SOURCE_H
#define FRAMELOOP_SOURCE_H

#include <frameloop/events.h>

FLOOP_BEGIN_DECLS

/* Adds a listener to a source: floop_listen with no options. Fails with FLOOP_EINVAL, listing its
 * events, if it never fires `type`. */
FLOOP_API floop_id floop_on(floop *loop, floop_id source, const char *type, floop_listener_fn *fn,
                            void *data);

/* The source's target, for floop_listen and floop_next_event. It is the source's own: never release
 * it, and ask again after the loop has run. NULL if the call fails. */
FLOOP_API floop_target *floop_source_target(floop *loop, floop_id source);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_on_named(floop *loop, floop_id source, const char *type, const char *name,
                                  floop_listener_fn *fn, void *data);
#define floop_on(loop, source, type, fn, ...) \
    floop_on_named(loop, source, type, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
