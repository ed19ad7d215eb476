/* Results: the values and errors that promises and events carry.
 *
 * A result that the library hands you is borrowed until your callback or async function returns;
 * outside a callback, until the loop next runs. A result that you make belongs to the first call
 * that you hand or return it to, even if that call fails. Either may be passed on as it is. */
#ifndef FRAMELOOP_RESULT_H
#define FRAMELOOP_RESULT_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

typedef struct floop_promise floop_promise;

/* Which member of a result holds its value. */
typedef enum floop_type {
    FLOOP_NOTHING, /* JavaScript's undefined */
    FLOOP_NUMBER,
    FLOOP_BYTES,
    FLOOP_POINTER,
    FLOOP_LIST,
    FLOOP_ID,      /* such as a socket's */
    FLOOP_PROMISE, /* only from floop_follow; no promise fulfils with one */
} floop_type;

typedef struct floop_result floop_result;

/* A value, or an error that may carry a value. Pass it by value, and do not change its fields. */
struct floop_result {
    int error; /* 0 for a value; else a negative code */
    floop_type type;
    union {
        double number;
        const char *bytes; /* `size` bytes and then a NUL, so text is a C string */
        void *pointer;
        const floop_result *items; /* `size` of them */
        floop_id id;
        floop_promise *promise;
    };
    size_t size;
    const char *message;         /* an error's cause in words; NULL for a value */
    struct floop_counted *owner; /* private */
};

/* These make values, on any thread. With no memory they give a FLOOP_ENOMEM error instead. */
FLOOP_API floop_result floop_nothing(void);
FLOOP_API floop_result floop_number(double number);
FLOOP_API floop_result floop_id_value(floop_id id);

/* A copy of `size` bytes, of a C string, or of formatted text. */
FLOOP_API floop_result floop_bytes(const void *bytes, size_t size);
FLOOP_API floop_result floop_text(const char *text);
FLOOP_API floop_result floop_format(const char *format, ...) FLOOP_PRINTF(1, 2);

/* A pointer. `release`, unless NULL, gets it once the last holder has let go. */
FLOOP_API floop_result floop_pointer(void *pointer, floop_release_fn *release);

/* A pointer to `size` zeroed bytes that the result itself holds, so that the checked mode sees a
 * late read of them. `finish`, unless NULL, gets the pointer just before they are freed. */
FLOOP_API floop_result floop_pointer_new(size_t size, floop_release_fn *finish);

/* A list that holds each of `count` results. */
FLOOP_API floop_result floop_list(const floop_result *items, size_t count);

/* An error with a formatted message. A `code` that is not negative becomes FLOOP_EREJECTED. */
FLOOP_API floop_result floop_error(int code, const char *format, ...) FLOOP_PRINTF(2, 3);

/* An error that also carries `value`, as JavaScript can throw anything. */
FLOOP_API floop_result floop_error_with(floop_result value, int code, const char *format, ...)
    FLOOP_PRINTF(3, 4);

/* Stands for the outcome of `promise`: return it from a reaction or an async function, or resolve
 * with it, to adopt that outcome. It is borrowed from `promise`, and needs no release. If
 * `promise` is NULL, this is the thread's last error. */
FLOOP_API floop_result floop_follow(floop_promise *promise);

/* floop_follow for a promise that you created or retained, and need no longer. Your reference
 * becomes a loan to the running code, so the promise outlasts your `return`. If the loan cannot be
 * made, this still releases the promise, and gives the error. One that is only borrowed gives
 * FLOOP_EINVAL. */
FLOOP_API floop_result floop_follow_and_release(floop_promise *promise);

/* Keeps a result past its loan, until floop_result_release. Returns it. */
FLOOP_API floop_result floop_result_retain(floop_result result);

/* Lets go of a result that you retained, or that you made and never handed over. */
FLOOP_API void floop_result_release(floop_result result);

/* Gives up a result that you retained, but frees nothing: like a new one, it belongs to the next
 * call that you hand or return it to. One that is only borrowed gives FLOOP_EINVAL. */
FLOOP_API floop_result floop_result_hand_over(floop_result result);

/* A point in the list of what the running callback or async function has borrowed. */
typedef size_t floop_mark;

/* floop_release_since ends every loan made after the mark, so that an async function that loops for
 * hours stays flat in memory. Use a mark only in the function call that took it. */
FLOOP_API floop_mark floop_mark_borrowed(floop *loop);
FLOOP_API int floop_release_since(floop *loop, floop_mark mark);

FLOOP_END_DECLS

#endif
