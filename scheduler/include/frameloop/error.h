/* Errors.
 *
 * A call that fails returns a negative code, an id of 0 or NULL. It never runs its callback, leaves
 * the callback's data with the caller, and leaves the loop usable. */
#ifndef FRAMELOOP_ERROR_H
#define FRAMELOOP_ERROR_H

#include <errno.h>

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* The codes that frameloop itself raises. I/O also gives libuv's, which are negated errno values:
 * a missing file is -ENOENT. */
enum floop_error_code {
    FLOOP_EINVAL = -EINVAL,       /* a bad argument */
    FLOOP_ENOMEM = -ENOMEM,       /* no memory */
    FLOOP_ECANCELED = -ECANCELED, /* the loop is destroyed, or being destroyed */
    FLOOP_ETIMEDOUT = -ETIMEDOUT, /* a timeout signal fired, or the network timed out */
    FLOOP_ENOHOST = -3008,        /* no such host name: libuv's UV_EAI_NONAME */
    FLOOP_ETHREAD = -5001,        /* called from a thread that does not own the loop */
    FLOOP_ENESTED = -5002,        /* not allowed from inside a callback */
    FLOOP_ELIMIT = -5003,         /* past a stated limit */
    FLOOP_ESTALE = -5004,         /* the id has finished or was cancelled */
    FLOOP_EABORTED = -5005,       /* a signal aborted it */
    FLOOP_EREJECTED = -5006,      /* rejected with a value of the program's own */
    FLOOP_EAGGREGATE = -5007,     /* every promise given to floop_any was rejected */
    FLOOP_EPENDING = -5008,       /* the promise has not settled */
    FLOOP_EAWAIT = -5009,         /* await outside an async function's own code */
};

/* The code of the last call that failed on this thread, or 0. Success does not clear it. */
FLOOP_API int floop_last_error(void);

/* That failure in words, naming the call and the cause. Valid until the next failure. */
FLOOP_API const char *floop_last_error_message(void);

/* What any code means, in a few words. The string is static. */
FLOOP_API const char *floop_strerror(int code);

FLOOP_END_DECLS

#endif
