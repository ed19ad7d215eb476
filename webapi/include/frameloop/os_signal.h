/* The operating system's signals, such as SIGTERM. For abort signals see <frameloop/abort.h>. */
#ifndef FRAMELOOP_OS_SIGNAL_H
#define FRAMELOOP_OS_SIGNAL_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

typedef void floop_os_signal_fn(floop *loop, int number, void *data);

/* Runs `fn` as an ordinary task, in the poll phase, each time the process gets signal `number`,
 * until you cancel the id. The id does not keep the loop alive. The call replaces the signal's
 * action, and the old action comes back when the last id for that signal ends. Fails with
 * FLOOP_EINVAL for a signal that cannot be caught, or that reports a fault, as SIGSEGV does.
 *
 * Windows has only SIGINT, SIGBREAK and SIGTERM: see docs/platforms.md. */
FLOOP_API floop_id floop_on_os_signal(floop *loop, int number, floop_os_signal_fn *fn, void *data);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_on_os_signal_named(floop *loop, int number, const char *name,
                                            floop_os_signal_fn *fn, void *data);
#define floop_on_os_signal(loop, number, fn, ...) \
    floop_on_os_signal_named(loop, number, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
