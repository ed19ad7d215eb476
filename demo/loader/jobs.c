#include "jobs.h"

#include <stdio.h>

static const struct job kinds[JOB_COUNT] = {
    {.name = "Files", .round = write_and_read_file},
    {.name = "PBKDF2", .round = derive_key},
    {.name = "zlib", .round = compress_asset},
    {.name = "HTTP", .round = fetch_asset},
};

static floop_result run_job(floop *loop, void *data)
{
    struct job *job = data;
    const floop_mark mark = floop_mark_borrowed(loop);
    while (job->done < job->workload->rounds) {
        struct round round = {.workload = job->workload, .number = job->done + 1};
        const floop_result result =
            floop_await(floop_async_named(loop, job->name, job->round, &round));
        if (result.error == FLOOP_EABORTED) {
            job->state = JOB_STOPPED;
            return result;
        }
        snprintf(job->news, sizeof job->news, "%s", result.error ? result.message : result.bytes);
        if (result.error) {
            job->state = JOB_FAILED;
            return result;
        }
        job->done++;
        floop_release_since(loop, mark); /* the round's megabyte goes now, not when the job ends */
    }
    job->state = JOB_DONE;
    return floop_nothing();
}

floop_promise *jobs_start(floop *loop, struct job jobs[JOB_COUNT], const struct workload *workload)
{
    floop_promise *ends[JOB_COUNT];
    for (int i = 0; i < JOB_COUNT; i++) {
        jobs[i] = kinds[i];
        jobs[i].workload = workload;
        ends[i] = floop_async(loop, run_job, &jobs[i]);
    }
    return floop_all_settled(loop, ends, JOB_COUNT);
}
