/* floop_run_work: running a function of the program's on the thread pool. */
#include <frameloop/work.h>

#include "webapi/io/pool_job.h"

struct floop_work {
    struct pool_job job;
    floop_work_fn *fn;
    floop_progress_fn *on_progress;
    void *data;
    _Atomic double progress;
    atomic_bool has_progress;
};

static void do_work(struct pool_job *job)
{
    floop_work *work = CONTAINER_OF(job, floop_work, job);
    job->outcome = work->fn(work, work->data);
}

static void resume_work(struct pool_job *job)
{
    floop_work *work = CONTAINER_OF(job, floop_work, job);
    if (atomic_exchange(&work->has_progress, false))
        work->on_progress(job->request.loop, work->progress, work->data);
    if (job->state == JOB_ON_LOOP)
        pool_job_finish(job);
}

floop_promise *floop_run_work_named(floop *loop, const char *name, floop_work_fn *fn,
                                    floop_progress_fn *on_progress, void *data,
                                    floop_signal *signal)
{
    static const char call[] = "floop_run_work";
    static const struct pool_job_type type = {LANE_WORK, do_work, resume_work, NULL};
    if (guard_admit(loop, call))
        return NULL;
    if (!fn) {
        fail_null(call, "callback");
        return promise_refused_with_data(loop, data, call);
    }
    data_check_lasts(loop, data, call);
    floop_promise *promise;
    floop_work *work = pool_job_begin(loop, &type, sizeof *work, signal, &promise, call);
    if (promise)
        promise_set_data(promise, data);
    if (work) {
        work->fn = fn;
        work->on_progress = on_progress;
        work->data = data;
        request_rename(&work->job.request, name);
        pool_job_submit(&work->job);
    }
    return promise;
}

floop_promise *(floop_run_work)(floop *loop, floop_work_fn *fn, void *data, floop_signal *signal)
{
    return floop_run_work_named(loop, NULL, fn, NULL, data, signal);
}

floop_promise *(floop_run_work_with_progress)(floop *loop, floop_work_fn *fn,
                                              floop_progress_fn *on_progress, void *data,
                                              floop_signal *signal)
{
    return floop_run_work_named(loop, NULL, fn, on_progress, data, signal);
}

void floop_work_progress(floop_work *work, double progress)
{
    if (!work || !work->on_progress)
        return;
    work->progress = progress;
    if (!atomic_exchange(&work->has_progress, true))
        pool_job_nudge(&work->job);
}

bool floop_work_aborted(const floop_work *work)
{
    return work && work->job.stopped;
}
