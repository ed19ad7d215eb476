/* What a public call needs before it does anything: the checks, the limits, and the code that has
 * called it. */
#ifndef SCHEDULER_SEAMS_CALLS_H
#define SCHEDULER_SEAMS_CALLS_H

#include <frameloop/error.h>
#include <frameloop/extend.h>
#include <frameloop/inspect.h>
#include <frameloop/loop.h>
#include <frameloop/tasks.h>

#include "scheduler/base/loans.h"

/* Checks. Each returns 0, or fails naming `call`. */

/* For a call that reads or cancels, which a release function may make during destroy. */
int guard_thread(const floop *loop, const char *call);

/* For a call that adds work. It fails during destroy, and wakes a host that is waiting. */
int guard_admit(floop *loop, const char *call);

/* For a call that settles or detaches something. It wakes a host, but passes during destroy. */
int guard_settle(floop *loop, const char *call);

/* For a call that runs or destroys the loop, which no callback may make. */
enum outermost_purpose {
    TO_RUN,
    TO_DISPATCH, /* for a host, which may well ask from inside a callback */
    TO_DESTROY
};
#define guard_outermost(loop, purpose, call) \
    guard_outermost_at(loop, purpose, __builtin_frame_address(0), call)
int guard_outermost_at(floop *loop, enum outermost_purpose purpose, const void *here,
                       const char *call);

bool loop_is_closing(const floop *loop);

/* Fails with FLOOP_EINVAL: "CALL: the WHAT is NULL". */
static inline int fail_null(const char *call, const char *what)
{
    floop_fail(FLOOP_EINVAL, "%s: the %s is NULL", call, what);
    return FLOOP_EINVAL;
}

static inline int fail_no_memory(const char *call)
{
    floop_fail(FLOOP_ENOMEM, "%s: out of memory", call);
    return FLOOP_ENOMEM;
}

/* guard_admit for a call that adds a callback. */
static ALWAYS_INLINE int guard_schedule(floop *loop, bool has_callback, const char *call)
{
    const int error = guard_admit(loop, call);
    if (UNLIKELY(error))
        return error;
    return LIKELY(has_callback) ? 0 : fail_null(call, "callback");
}

/* Limits. */

size_t limit_of(const floop *loop, floop_limit limit);

/* Fails with FLOOP_ELIMIT, naming `call`, the limit and its value. */
int fail_limit(const floop *loop, floop_limit limit, const char *call);

/* Hooks. A hook is code of the program's that has no entry on the call stack, such as a release
 * function. The loop counts those in progress, since a hook may not run the loop or await. */

/* Each of these runs its function as a hook, or does nothing if that is NULL. */
void guard_release(floop *loop, floop_release_fn *release, void *data);
void guard_hook(floop *loop, floop_fn *hook, void *data);

/* The running code. */

/* What a callback is. The program sees a floop_kind instead, so these may change freely. */
enum kind {
    /* These have an id, and so a record. */
    KIND_TIMEOUT,
    KIND_INTERVAL,
    KIND_TASK,
    KIND_IMMEDIATE,
    KIND_FRAME,
    KIND_IDLE,
    KIND_IDLE_TIMEOUT, /* the timer behind an idle callback's timeout */
    KIND_IO,
    KIND_WATCH,
    KIND_CLOSE,
    KIND_LISTENER,
    RECORD_KINDS,
    /* These are only ever entries of the call stack. */
    KIND_TICK = RECORD_KINDS,
    KIND_MICROTASK,
    KIND_REACTION,
    KIND_ASYNC,
    KIND_FOREIGN,
    KINDS
};

/* A priority and a signal, which a posted task passes on to its microtasks, and they to theirs. */
struct context {
    struct floop_counted *owner; /* Whoever keeps the context retains this, unless it is NULL. */
    floop_priority priority;
};

/* The callback on top of the call stack. */
struct caller {
    bool is_main; /* The stack is empty, so the name is "main" and the kind means nothing. */
    const char *name;
    floop_kind kind;
    uint32_t origin;
};

struct caller stack_caller(const floop *loop);

/* The running code's context, or NULL. */
const struct context *stack_context(const floop *loop);

/* An origin is the trace's number for one act of scheduling. This returns a new one that starts at
 * the running code, or 0 if there is no trace. */
uint32_t tracing_origin(floop *loop);

/* What a `_named` call shows if it is given no name. */
static inline const char *name_or_default(const char *name)
{
    return name ? name : "(unnamed)";
}

/* Where to lend something to the running code. Its loans end when it returns. */
struct loans *stack_loans(floop *loop);

/* Ends the running code's loans from the index `mark` on. Returns false if that is not its own. */
bool stack_release_since(floop *loop, size_t mark);

/* Code with a C stack of its own. It can leave its entry of the call stack and go on in a later
 * one, so its loans are its own too. It is all zero at first. */
struct coroutine {
    struct loans loans;
    struct fiber *fiber; /* It is NULL for the thread's own stack. */
    /* The rest is the scheduler's, and holds while the coroutine runs. */
    struct coroutine *outer; /* It is NULL while the coroutine is suspended. */
    const struct stack_entry *entry;
    unsigned hooks;
};

/* Calls `fn` now in a new entry of KIND_ASYNC, also inside another callback. */
void stack_call_async(floop *loop, const char *name, uint32_t origin, floop_fn *fn, void *data);

/* Between these two, the coroutine is the code of the stack's top entry. */
void stack_enter_coroutine(floop *loop, struct coroutine *coroutine);
void stack_leave_coroutine(floop *loop, struct coroutine *coroutine);

/* Ends each floop_enter that the running coroutine has left open, and each callback whose
 * exception it has caught. */
void stack_close_brackets(floop *loop, const struct coroutine *coroutine);

/* The coroutine whose own code is running, with no callback or hook on top of it; or NULL. */
struct coroutine *stack_top_coroutine(const floop *loop);

#endif
