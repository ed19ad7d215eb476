/* Senders: how another thread reaches a loop. */
#ifndef FRAMELOOP_SENDER_H
#define FRAMELOOP_SENDER_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* A bounded queue into one loop. Any threads may share it, and it may outlive the loop. */
typedef struct floop_sender floop_sender;

/* Makes a sender with one reference, on the loop's thread. It keeps the loop alive until its last
 * reference is released and its posts have run. */
FLOOP_API floop_sender *floop_sender_create(floop *loop);

/* Adds or drops a reference, from any thread. NULL is harmless. */
FLOOP_API floop_sender *floop_sender_retain(floop_sender *sender);
FLOOP_API void floop_sender_release(floop_sender *sender);

/* Returns the sender's id, for floop_keep_alive or floop_cancel. Cancelling it closes the sender
 * and drops its waiting posts. */
FLOOP_API floop_id floop_sender_id(const floop_sender *sender);

/* Runs `fn` on the loop's thread, in the poll phase, in the order sent. Never blocks: fails with
 * FLOOP_ELIMIT while the queue is full, and with FLOOP_ECANCELED once the sender is closed or the
 * loop destroyed. */
FLOOP_API int floop_send(floop_sender *sender, floop_fn *fn, void *data);

/* As floop_send, with a release function for `data`. If the post is accepted, `release` runs on the
 * loop's thread after the post has run or has been dropped. */
FLOOP_API int floop_send_owned(floop_sender *sender, floop_fn *fn, void *data,
                               floop_release_fn *release);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API int floop_send_named(floop_sender *sender, const char *name, floop_fn *fn, void *data,
                               floop_release_fn *release);
#define floop_send(sender, fn, ...) floop_send_named(sender, #fn, fn, __VA_ARGS__, NULL)
#define floop_send_owned(sender, fn, ...) floop_send_named(sender, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
