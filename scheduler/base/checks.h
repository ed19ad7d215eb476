/* The checked mode, which FLOOP_CHECK turns on for the whole process. scheduler/checks/ defines all
 * of this. Any thread may call it. */
#ifndef SCHEDULER_BASE_CHECKS_H
#define SCHEDULER_BASE_CHECKS_H

#include <stdlib.h>

#include <frameloop/base.h>

#include "scheduler/base/hints.h"

/* It is written once at most, before the first object is made. */
extern bool is_checking;

/* For a caller that has an object, such as a loop. */
static ALWAYS_INLINE bool checks_are_on(void)
{
    return UNLIKELY(is_checking);
}

/* The same for a caller that may be the first, and then reads the environment. */
bool checks_are_wanted(void);

/* Reports a mistake of the running callback's, if the checks are on. */
void report_mistake(const char *format, ...) FLOOP_PRINTF(1, 2);

/* The same for what a correct program may also do, and so never aborts. */
void report_warning(const char *format, ...) FLOOP_PRINTF(1, 2);

/* True if `address` is a local of the callback that runs now or has just returned. It is false in
 * an async function, whose locals last across an await. */
COLD bool is_callbacks_local(const floop *loop, const void *address);

/* Warns if `data`, for a callback that runs later, is such a local. */
COLD void checks_look_at_data(const floop *loop, const void *data, const char *call);

/* Sets the thread's last error, and reports nothing. */
void error_record(int code, const char *message);

/* The ledger lists each object that the program can point to, and where it was made. Only call
 * these while the checks are on. */

enum object_kind {
    OBJECT_LOOP,
    OBJECT_PROMISE,
    OBJECT_RESULT,
    OBJECT_SIGNAL,
    OBJECT_CONTROLLER,
    OBJECT_TARGET,
    OBJECT_TIMELINE,
    OBJECT_SENDER,
};

/* Returns zeroed memory, or NULL. `loop` is NULL for a loop or a result. A promise, a result, a
 * signal and a controller must begin with their struct floop_counted. */
void *ledger_new(size_t size, enum object_kind kind, const floop *loop, const char *call);

/* The memory is kept for a while, so that a stale pointer does not find another object there. */
void ledger_free(void *object);

/* Frees at once an object that the program has never seen. */
void ledger_forget(void *object);

/* From now on `object` counts as a `kind` that was made where `model` was. */
void ledger_refile(const void *object, enum object_kind kind, const void *model);

/* Counts the loans of an object. They ignore what is not in the ledger. */
COLD void ledger_begin_loan(const void *object);
void ledger_end_loan(const void *object);

/* A result stands for this promise, so the program may reach it with no loan. */
void ledger_note_followed(const void *promise);

/* The program has released the object once, so a later use is not blamed on a loan. */
void ledger_note_released(const void *object);

/* Fails with FLOOP_EINVAL, and so reports, saying where the object was made. */
int ledger_fail(const void *object, const char *call, const char *fault);

/* If the object has been freed, this fails as ledger_fail does and returns true. */
COLD bool ledger_refuses(const void *object, enum object_kind kind, const char *call);

/* "CALL in CALLBACK", which lasts as long as the process. */
const char *ledger_origin(const void *object);

/* True if the program has never retained the object, or handed it on with floop_follow. */
bool ledger_was_only_lent(const void *object);

/* If the address is in a dead result, this reports it, makes the memory usable again and returns
 * true. It is for an access that has crashed, or that the kernel is about to make. */
COLD bool ledger_excuses_access(const void *address);

/* Reports a live promise that is on loan to nobody. The caller has found it not retained. */
void ledger_check_loan(const void *promise, const char *call);

/* The rest work in either mode. */

/* For bytes that only the kernel may read, which would fail and not crash if they were stale. */
static ALWAYS_INLINE void bytes_check_fresh(const void *bytes)
{
    if (checks_are_on())
        ledger_excuses_access(bytes);
}

/* For the data of a callback that runs only after the current one has returned. */
static ALWAYS_INLINE void data_check_lasts(const floop *loop, const void *data, const char *call)
{
    if (checks_are_on())
        checks_look_at_data(loop, data, call);
}

static inline void *object_new(size_t size, enum object_kind kind, const floop *loop,
                               const char *call)
{
    return checks_are_wanted() ? ledger_new(size, kind, loop, call) : calloc(1, size);
}

static inline void object_free(void *object)
{
    if (checks_are_on() && object)
        ledger_free(object);
    else
        free(object);
}

/* True, with the last error set, if the checked mode knows that the object has been freed. */
static ALWAYS_INLINE bool object_is_gone(const void *object, enum object_kind kind,
                                         const char *call)
{
    return checks_are_on() && object && ledger_refuses(object, kind, call);
}

#endif
