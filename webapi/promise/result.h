/* Holding results, and making them in place. */
#ifndef WEBAPI_PROMISE_RESULT_H
#define WEBAPI_PROMISE_RESULT_H

#include <frameloop/error.h>
#include <frameloop/result.h>

#include "scheduler/base/counted.h"
#include "scheduler/base/hints.h"

/* An error whose message is a literal. */
static inline floop_result result_static_error(int code, const char *message)
{
    return (floop_result){.error = code, .message = message};
}

/* The thread's last error. It needs no release: result_hold copies its message. */
static inline floop_result result_last_error(void)
{
    const int code = floop_last_error();
    return code ? result_static_error(code, floop_last_error_message())
                : result_static_error(FLOOP_EINVAL, "the promise is NULL");
}

/* A value becomes an error with that code and literal message, which carries it. */
static inline floop_result result_as_error(floop_result result, int code, const char *message)
{
    if (!result.error) {
        result.error = code;
        result.message = message;
    }
    return result;
}

/* Takes a reference, and returns the result to keep. */
static inline floop_result result_hold(floop_result result)
{
    if (UNLIKELY(result.error) && result.message == floop_last_error_message()) {
        const bool is_overwritten = result.error != floop_last_error();
        result = floop_error(result.error, "%s",
                             is_overwritten ? floop_strerror(result.error) : result.message);
    }
    counted_retain(result.owner);
    return result;
}

static inline void result_release(floop_result result)
{
    counted_release(result.owner);
}

/* Counts one reference less as the program's own. If it has none, this fails naming `call`. */
bool program_lets_go(struct floop_counted *object, const char *call);

/* Frees a result that was handed over and is not needed, unless somebody else holds it. */
static inline void result_discard(floop_result result)
{
    if (result.owner && result.owner->references == 0)
        counted_release(result.owner);
}

/* Whether at most one holder has it, so that its memory may be used again. */
static inline bool result_is_unshared(floop_result result)
{
    return result.owner && result.owner->references <= 1;
}

/* Makes `size` bytes for the caller to fill, or resizes those of an unshared result; `*result` is
 * nothing at first. Returns them, with a NUL after them. With no memory it returns NULL and leaves
 * `*result` as it is. On any thread. */
char *result_resize_bytes(floop_result *result, size_t size);

/* Makes a list of `count` nothings, to be filled with held results. NULL with no memory. */
floop_result *result_new_list(floop_result *result, size_t count);

#endif
