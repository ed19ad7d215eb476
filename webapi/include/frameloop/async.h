/* Async functions: plain C functions that can await.
 *
 * Each runs on a stack of its own, above a guard page. FLOOP_LIMIT_ASYNC_STACK sets its size, and
 * FLOOP_LIMIT_ASYNC_FUNCTIONS how many there may be. In C++ each has its own exceptions, so it may
 * await in a catch block or a destructor. As with a thread, one that it does not catch ends the
 * program. In a web page there is no guard page, and the exceptions are shared. */
#ifndef FRAMELOOP_ASYNC_H
#define FRAMELOOP_ASYNC_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

typedef floop_result floop_async_fn(floop *loop, void *data);

/* Starts `fn` at once, inside this call, and returns a promise for what it returns. If that is
 * floop_follow, what `fn` has borrowed stays alive until that promise has settled. Past the limit,
 * `fn` does not start and the promise is rejected with FLOOP_ELIMIT. */
FLOOP_API floop_promise *floop_async(floop *loop, floop_async_fn *fn, void *data);

/* Suspends the async function until `promise` has settled, resumes it as a microtask, and returns
 * the outcome, borrowed until the function returns.
 *
 * A promise from floop_sleep, floop_timeline_sleep, floop_next_frame, floop_next_idle or
 * floop_yield that this function made and awaits is borrowed only until it has awaited the next
 * such one, so a loop of them stays flat in memory.
 *
 * Gives FLOOP_EAWAIT outside an async function of the promise's loop, or in a listener or other
 * callback that one has called. Gives FLOOP_ECANCELED when the loop is being destroyed: return
 * then. A function that awaits 100 more times is abandoned. A NULL `promise` gives the thread's
 * last error. Such a refusal's message lasts only until the next call that fails. */
FLOOP_API floop_result floop_await(floop_promise *promise);

/* For a coroutine of another language, which may share variables with async functions. Unless the
 * id has been cancelled, floop_destroy calls `unwind` in turn with those functions, the newest
 * first. The id does not keep the loop alive. */
FLOOP_API floop_id floop_register_coroutine(floop *loop, floop_release_fn *unwind, void *data);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_promise *floop_async_named(floop *loop, const char *name, floop_async_fn *fn,
                                           void *data);
#define floop_async(loop, fn, ...) floop_async_named(loop, #fn, fn, __VA_ARGS__)

/* clang-format off */
/* Not for programs: the rest of this header is what floop_async becomes in C++. The library does
 * not link C++'s runtime, and cannot find one that is private to a plug-in or a Windows program, so
 * the caller hands its own over. */
typedef void *floop_cxx_runtime_fn(void);
FLOOP_API floop_promise *floop_async_in_cxx(floop *loop, const char *name, floop_async_fn *fn,
                                            void *data, floop_cxx_runtime_fn *runtime);
#if defined(__cplusplus) && defined(__GXX_ABI_VERSION) && defined(__EXCEPTIONS) && !defined(__wasm__)
#define FLOOP_QUOTE(text) #text
#define FLOOP_SYMBOL(prefix, name) FLOOP_QUOTE(prefix) name
#ifdef __ELF__
__attribute__((weak, visibility("default")))
#endif
void *floop_cxx_runtime(void) __asm__(FLOOP_SYMBOL(__USER_LABEL_PREFIX__, "__cxa_get_globals"));
#define floop_async_named(...) floop_async_in_cxx(__VA_ARGS__, floop_cxx_runtime)
#endif
/* clang-format on */

FLOOP_END_DECLS

#endif
