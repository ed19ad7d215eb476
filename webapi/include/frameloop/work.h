/* Work on the thread pool.
 *
 * Three works run at once in the whole process, or UV_THREADPOOL_SIZE less one; the rest wait their
 * turn, oldest first. Files and look-ups have threads of their own. Any of these rejects with
 * FLOOP_EAGAIN if it can get no thread. exit does not wait for the pool.
 *
 * A web page has no pool. There each work runs between two callbacks, on the page's own thread. */
#ifndef FRAMELOOP_WORK_H
#define FRAMELOOP_WORK_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

/* Work in progress. It is valid until the function returns. */
typedef struct floop_work floop_work;

/* Runs on a pool thread, so it must not touch the loop. It may make results, use a sender, ask
 * floop_signal_aborted about the work's signal, and use the two calls that take `work`. */
typedef floop_result floop_work_fn(floop_work *work, void *data);

/* Runs `fn` on the pool; its result settles the promise, in the poll phase. `signal` may be NULL.
 * If it aborts, work that has not started never does, and work that has started is waited for: so
 * `data` is yours again once the promise has settled. It then rejects with the signal's reason.
 * floop_promise_on_release works on the promise. */
FLOOP_API floop_promise *floop_run_work(floop *loop, floop_work_fn *fn, void *data,
                                        floop_signal *signal);

typedef void floop_progress_fn(floop *loop, double progress, void *data);

/* The same, and `on_progress` hears floop_work_progress on the loop's thread, in the poll phase,
 * before the promise settles and never after an abort. */
FLOOP_API floop_promise *floop_run_work_with_progress(floop *loop, floop_work_fn *fn,
                                                      floop_progress_fn *on_progress, void *data,
                                                      floop_signal *signal);

/* Tells the loop how far the work has come, in any unit. It never blocks and is cheap to call
 * often: a loop that is behind hears only the latest value. */
FLOOP_API void floop_work_progress(floop_work *work, double progress);

/* Whether to give up: the signal has aborted, or floop_destroy is waiting for this work. */
FLOOP_API bool floop_work_aborted(const floop_work *work);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_promise *floop_run_work_named(floop *loop, const char *name, floop_work_fn *fn,
                                              floop_progress_fn *on_progress, void *data,
                                              floop_signal *signal);
/* clang-format off */
#ifdef __cplusplus
/* The macro cannot put the NULL in by itself, as a lambda's commas would be taken for its own. */
inline floop_promise *floop_run_plain_work_named(floop *loop, const char *name,
                                                        floop_work_fn *fn, void *data,
                                                        floop_signal *signal)
{
    return floop_run_work_named(loop, name, fn, NULL, data, signal);
}
#define floop_run_work(loop, fn, ...) floop_run_plain_work_named(loop, #fn, fn, __VA_ARGS__)
#else
#define floop_run_work(loop, fn, ...) floop_run_work_named(loop, #fn, fn, NULL, __VA_ARGS__)
#endif
/* clang-format on */
#define floop_run_work_with_progress(loop, fn, ...) floop_run_work_named(loop, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
