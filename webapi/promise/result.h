/* Holding results, and making them in place. */
#ifndef WEBAPI_PROMISE_RESULT_H
#define WEBAPI_PROMISE_RESULT_H

#include <frameloop/error.h>
#include <frameloop/result.h>

#include "scheduler/base/checks.h"
#include "scheduler/base/counted.h"
#include "scheduler/base/hints.h"

/* Makes an error whose message is a string literal, and so needs no memory. */
static inline floop_result result_static_error(int code, const char *message)
{
    return (floop_result){.error = code, .message = message};
}

/* The thread's last error as a result. It needs no release: it points to the thread's message,
 * which result_hold copies. */
static inline floop_result result_last_error(void)
{
    const int code = floop_last_error();
    return code ? result_static_error(code, floop_last_error_message())
                : result_static_error(FLOOP_EINVAL, "the promise is NULL");
}

/* Turns a value into an error that carries it. `message` must be a literal. An error is returned as
 * it is. */
static inline floop_result result_as_error(floop_result result, int code, const char *message)
{
    if (!result.error) {
        result.error = code;
        result.message = message;
    }
    return result;
}

/* As object_is_gone. */
static ALWAYS_INLINE bool result_is_gone(floop_result result, const char *call)
{
    return object_is_gone(result.owner, OBJECT_RESULT, call);
}

/* Takes a reference, and returns the result to keep. That is a copy if the message is the thread's
 * last error, which the next failure would overwrite. */
static inline floop_result result_hold(floop_result result)
{
    if (result_is_gone(result, "passing it on"))
        result = result_last_error();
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

/* Fails with FLOOP_EINVAL, for a release of something that is not the program's. */
void fail_release(const void *object, const char *call, const char *fault);
extern const char only_borrowed[];

/* Takes one off the count of references that the program may release. If that is 0, the object is
 * only borrowed, and this fails naming `call` and returns false. */
bool program_lets_go(struct floop_counted *object, const char *call);

/* True for a new result that nobody holds yet. */
static inline bool result_is_unclaimed(floop_result result)
{
    return result.owner && !result_is_gone(result, "passing it on") &&
           result.owner->references == 0;
}

/* Frees a result that was handed over and is not needed, unless somebody else holds it. */
static inline void result_discard(floop_result result)
{
    if (result_is_unclaimed(result))
        counted_release(result.owner);
}

/* True if the result has at most one holder, who may therefore use its memory again. The checked
 * mode never lets it, since a stale pointer would find new bytes. */
static inline bool result_is_unshared(floop_result result)
{
    return result.owner && result.owner->references <= 1 && !checks_are_on();
}

/* Makes `size` bytes for the caller to fill if `*result` is nothing, or else resizes the bytes of
 * an unshared result. Returns the bytes, which have a NUL after them. With no memory it returns
 * NULL and leaves `*result` as it is. Any thread may call this. */
char *result_resize_bytes(floop_result *result, size_t size);

/* Notes that `owner` keeps these bytes alive. If it is floop_pointer(bytes, free), the pool can
 * then free a large buffer. */
void result_note_size(floop_result owner, const void *bytes, size_t size);

/* Makes a list of `count` empty items, and returns them for the caller to fill with held results.
 * Returns NULL with no memory. */
floop_result *result_new_list(floop_result *result, size_t count, const char *call);

#endif
