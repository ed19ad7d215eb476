/* Work on the thread pool.
 *
 * All the loops of a process share the pool. Work, files and look-ups each have their own threads
 * in it, and a job waits its turn while those are busy: docs/limits.md has the numbers. Requests
 * made through floop_uv go to libuv's pool, which is a separate one. A web page has no pool. There
 * each work function runs on the page's thread, between two callbacks.
 *
 * Threads start when they are needed, and end when the last loop that used the pool is destroyed. A
 * work function runs with the signal mask of the thread that started its pool thread. At other
 * times the pool takes none of the process's signals.
 *
 * If the system refuses a new thread, the job waits for one that the pool already has. If there is
 * none, its promise rejects with FLOOP_EAGAIN. So does that of a file job or a look-up if the only
 * threads are running work functions.
 *
 * exit does not wait for the pool. You may call it from a callback or from a work function.
 *
 * A forked child has none of the pool's threads, and shares the descriptors of its parent's loops,
 * which it must neither use nor destroy. It may make a new loop, which gets a pool of its own, if
 * the C library allows threads after fork, as glibc does. It should end with exec or _exit. Calling
 * exit or returning from main writes the parent's buffered output and trace again. With libuv 1.44
 * it also crashes, if the parent has used libuv's pool.
 *
 * dlclose leaves the shared library loaded, because an aborted look-up may still be running in it.
 * If you link the static library into a plug-in, link the plug-in with `-z nodelete`. */
#ifndef FRAMELOOP_WORK_H
#define FRAMELOOP_WORK_H

#include <frameloop/result.h>

FLOOP_BEGIN_DECLS

/* Work in progress. It is valid until the function returns. */
typedef struct floop_work floop_work;

/* Runs on a pool thread, so it must not touch the loop. It may make results, use a sender, ask
 * floop_signal_aborted about the work's signal, and call floop_work_progress and
 * floop_work_aborted. */
typedef floop_result floop_work_fn(floop_work *work, void *data);

/* Runs `fn` on the pool. Its result settles the promise, in the poll phase. To release `data`, use
 * floop_promise_on_release on the promise.
 *
 * `signal` may be NULL. If it aborts before `fn` has started, `fn` never runs; otherwise the loop
 * waits for `fn` to return. The promise then rejects with the signal's reason. So `data` is always
 * yours again once the promise has settled. */
FLOOP_API floop_promise *floop_run_work(floop *loop, floop_work_fn *fn, void *data,
                                        floop_signal *signal);

typedef void floop_progress_fn(floop *loop, double progress, void *data);

/* As floop_run_work, and `on_progress` gets the values that `fn` gives to floop_work_progress. It
 * runs on the loop's thread, in the poll phase, before the promise settles and never after an
 * abort. */
FLOOP_API floop_promise *floop_run_work_with_progress(floop *loop, floop_work_fn *fn,
                                                      floop_progress_fn *on_progress, void *data,
                                                      floop_signal *signal);

/* Tells the loop how far the work has come, in any unit. It never blocks and is cheap to call
 * often: a loop that is behind hears only the latest value. */
FLOOP_API void floop_work_progress(floop_work *work, double progress);

/* True if the work should give up: its signal has aborted, or floop_destroy is waiting for it. */
FLOOP_API bool floop_work_aborted(const floop_work *work);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_promise *floop_run_work_named(floop *loop, const char *name, floop_work_fn *fn,
                                              floop_progress_fn *on_progress, void *data,
                                              floop_signal *signal);
/* clang-format off */
#ifdef __cplusplus
/* Not for programs: call floop_run_work. That macro cannot put the NULL in by itself, as a lambda's
 * commas would be taken for its own. */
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
