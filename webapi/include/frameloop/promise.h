/* Promises, in ECMAScript's order to the tick.
 *
 * Only floop_promise_create gives you a promise to release. Every other one is borrowed until your
 * callback or async function returns; outside a callback, until the loop next runs. Its work goes
 * on after that.
 *
 * A bad argument gives a rejected promise. NULL comes back only when no promise can be made (no
 * memory, a limit, the wrong thread, a destroyed loop). Every call passes a NULL promise along and
 * leaves the last error as it is, so a chain needs one check, at its end. */
#ifndef FRAMELOOP_PROMISE_H
#define FRAMELOOP_PROMISE_H

#include <frameloop/result.h>
#include <frameloop/tasks.h>

FLOOP_BEGIN_DECLS

/* Makes a pending promise, which you settle and release. It keeps nothing alive. */
FLOOP_API floop_promise *floop_promise_create(floop *loop);

/* Adds or drops a reference. NULL is harmless, and so is releasing after floop_destroy. */
FLOOP_API floop_promise *floop_promise_retain(floop_promise *promise);
FLOOP_API void floop_promise_release(floop_promise *promise);

/* Settles a promise from floop_promise_create: a value fulfils it, an error rejects it, and
 * floop_follow makes it adopt another's outcome. Only the first call counts; a later one releases
 * its result and returns 0. Following itself or another loop's promise rejects it. */
FLOOP_API int floop_resolve(floop_promise *promise, floop_result result);

/* The same, but a value becomes a FLOOP_EREJECTED error that carries it. */
FLOOP_API int floop_reject(floop_promise *promise, floop_result reason);

/* A promise already resolved with `result`: Promise.resolve or, for an error, Promise.reject. */
FLOOP_API floop_promise *floop_resolved(floop *loop, floop_result result);

/* The promise's loop. NULL once that is destroyed, or if the promise is NULL. */
FLOOP_API floop *floop_promise_loop(const floop_promise *promise);

/* The outcome so far, or FLOOP_EPENDING. It is valid while the promise is. */
FLOOP_API floop_result floop_promise_result(const floop_promise *promise);

/* A reaction. What it returns resolves the derived promise, so returning an error is a throw. If it
 * returns floop_follow, `result` and `data` stay alive until that promise has settled. */
typedef floop_result floop_then_fn(floop *loop, floop_result result, void *data);

/* Runs one of the two as a microtask once `promise` has settled, and returns the derived promise.
 * Either may be NULL, to pass that outcome through. */
FLOOP_API floop_promise *floop_then(floop_promise *promise, floop_then_fn *fulfilled,
                                    floop_then_fn *rejected, void *data);
FLOOP_API floop_promise *floop_catch(floop_promise *promise, floop_then_fn *rejected, void *data);

/* Runs `fn` on either outcome, and passes the outcome on unless `fn` fails. */
FLOOP_API floop_promise *floop_finally(floop_promise *promise, floop_then_fn *fn, void *data);

/* Has `release` called with the `data` of the call that made `promise` (floop_then, floop_catch,
 * floop_finally, floop_async, floop_run_task or floop_run_work) once the promise has settled or
 * never can, and its callback is not running. If that is already so, it is called now. An async
 * function that is never resumed keeps its data until floop_destroy. If this fails, the data is
 * still the caller's. */
FLOOP_API int floop_promise_on_release(floop_promise *promise, floop_release_fn *release);

/* The combinators. `all` gives a list of values, `all_settled` a list of results, and `any` rejects
 * with FLOOP_EAGGREGATE carrying the list of errors, at once if `count` is 0. */
FLOOP_API floop_promise *floop_all(floop *loop, floop_promise *const *promises, size_t count);
FLOOP_API floop_promise *floop_all_settled(floop *loop, floop_promise *const *promises,
                                           size_t count);
FLOOP_API floop_promise *floop_race(floop *loop, floop_promise *const *promises, size_t count);
FLOOP_API floop_promise *floop_any(floop *loop, floop_promise *const *promises, size_t count);

/* Spells an array and its count as arguments: floop_race(loop, FLOOP_PROMISES(key, timeout)). */
#define FLOOP_PROMISES(...) FLOOP_ARRAY_AND_COUNT(floop_promise *, __VA_ARGS__)

/* Runs the loop until `promise` has settled, and returns its outcome, borrowed. Gives
 * FLOOP_EPENDING if the run is stopped first, or nothing is left that could settle it. */
FLOOP_API floop_result floop_run_until(floop_promise *promise);

/* Promise forms of a timeout, a frame request and an idle callback. They fulfil with nothing, the
 * frame's time (floop_current_frame has the rest) and the idle deadline (floop_current_idle has it
 * as it moves). `signal` may be NULL; if it aborts, they reject with its reason. */
FLOOP_API floop_promise *floop_sleep(floop *loop, double ms, floop_signal *signal);
FLOOP_API floop_promise *floop_next_frame(floop *loop, floop_signal *signal);
FLOOP_API floop_promise *floop_next_idle(floop *loop, double timeout_ms, floop_signal *signal);

/* A task with a result. It may return floop_follow, as a reaction may. */
typedef floop_result floop_task_fn(floop *loop, void *data);

/* floop_post_task with a promise for what `fn` returns, as scheduler.postTask gives. If the signal
 * aborts before `fn` has returned, the promise rejects at once with its reason, and `fn` does not
 * start or its result is dropped. A later abort does not affect a promise that `fn` returned. */
FLOOP_API floop_promise *floop_run_task(floop *loop, floop_task_fn *fn,
                                        const floop_task_options *options, void *data);

/* scheduler.yield(): fulfils in a task that ranks above others of its priority. It inherits the
 * priority and signal of the posted task that led here, also through microtasks and awaits. */
FLOOP_API floop_promise *floop_yield(floop *loop);

/* For a function of yours that returns a borrowed promise, as the library's own do: makes a pending
 * one that is lent to the running code, and also held for you until floop_promise_release_lent. */
FLOOP_API floop_promise *floop_promise_create_lent(floop *loop);
FLOOP_API void floop_promise_release_lent(floop_promise *promise);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_promise *floop_then_named(floop_promise *promise, const char *fulfilled_name,
                                          const char *rejected_name, floop_then_fn *fulfilled,
                                          floop_then_fn *rejected, void *data);
FLOOP_API floop_promise *floop_finally_named(floop_promise *promise, const char *name,
                                             floop_then_fn *fn, void *data);
FLOOP_API floop_promise *floop_run_task_named(floop *loop, const char *name, floop_task_fn *fn,
                                              const floop_task_options *options, void *data);
#define floop_run_task(loop, fn, ...) floop_run_task_named(loop, #fn, fn, __VA_ARGS__)
#define floop_then(promise, fulfilled, rejected, ...) \
    floop_then_named(promise, #fulfilled, #rejected, fulfilled, rejected, __VA_ARGS__)
#define floop_catch(promise, fn, ...) floop_then_named(promise, NULL, #fn, NULL, fn, __VA_ARGS__)
#define floop_finally(promise, fn, ...) floop_finally_named(promise, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
