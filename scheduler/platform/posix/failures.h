/* Telling what a failed call to the system means. */
#ifndef SCHEDULER_PLATFORM_POSIX_FAILURES_H
#define SCHEDULER_PLATFORM_POSIX_FAILURES_H

#include <errno.h>
#include <stdbool.h>

/* Makes a call that fails with -1, again and again until no signal interrupts it. On FUSE or CIFS
 * any call on a file may be interrupted, and even the pool's threads take a profiler's signal. */
#define RETRYING(call)                            \
    __extension__({                               \
        __typeof__(call) outcome_;                \
        do                                        \
            outcome_ = (call);                    \
        while (outcome_ == -1 && errno == EINTR); \
        outcome_;                                 \
    })

/* Makes such a call, and gives 0 or an error code. */
#define ERROR_OF(call) (RETRYING(call) == -1 ? -errno : 0)

/* True if the error comes from a shortage or a broken device. It then says nothing about what was
 * asked, so it must not be taken for "there is none" or "that is not allowed". */
static inline bool is_trouble(int error)
{
    return error == -EIO || error == -ENOMEM || error == -ENOBUFS || error == -EMFILE ||
           error == -ENFILE;
}

/* For a step that may be refused without harm: gives the error if it is trouble, and else 0. */
static inline int only_trouble(int error)
{
    return is_trouble(error) ? error : 0;
}

#endif
