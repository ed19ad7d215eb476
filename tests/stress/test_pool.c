#include <stdatomic.h>
#include <unistd.h>

#include "support.h"

enum {
    JOBS = 200,
    ROUNDS = 20,
};

/* Plain fields: the library must order the pool's writes before the loop's reads. */
struct job {
    floop_signal *signal;
    floop_sender *sender;
    int started, finished, settled, released, posts;
    double progress;
};

static struct job jobs[JOBS];
static atomic_int started;

static floop_result count_to_ten(floop_work *work, void *data)
{
    struct job *job = data;
    job->started++;
    for (int step = 1; step <= 10; step++)
        floop_work_progress(work, step);
    if (job->sender)
        floop_send(job->sender, count_call, &job->posts);
    job->finished++;
    return floop_text("ten");
}

static floop_result work_until_aborted(floop_work *work, void *data)
{
    struct job *job = data;
    job->started++;
    started++;
    while (!floop_work_aborted(work) && !floop_signal_aborted(job->signal)) {
        floop_work_progress(work, 1);
        usleep(50);
    }
    job->finished++;
    return floop_text("dropped");
}

static void on_progress(floop *loop, double progress, void *data)
{
    struct job *job = data;
    assert_true(progress >= job->progress);
    assert_false(job->settled);
    assert_false(floop_signal_aborted(job->signal));
    job->progress = progress;
}

static floop_result on_settled(floop *loop, floop_result result, void *data)
{
    struct job *job = data;
    assert_int_equal(job->finished, job->started);
    assert_result(result, floop_signal_aborted(job->signal) ? "!EABORTED" : "=ten");
    job->settled++;
    return floop_nothing();
}

static void release_job(void *data)
{
    struct job *job = data;
    assert_int_equal(job->finished, job->started);
    job->released++;
}

static void start_jobs(floop *loop, floop_work_fn *fn, struct job model)
{
    started = 0;
    for (struct job *job = jobs; job < jobs + JOBS; job++) {
        *job = model;
        floop_promise *done = floop_run_work_with_progress(loop, fn, on_progress, job, job->signal);
        assert_ok(floop_promise_on_release(done, release_job));
        assert_non_null(floop_then(done, on_settled, on_settled, job));
    }
}

static void assert_each_job(int settled)
{
    for (const struct job *job = jobs; job < jobs + JOBS; job++) {
        assert_in_range(job->started, 0, 1);
        assert_int_equal(job->settled, settled);
        assert_int_equal(job->released, 1);
    }
}

static void run_until_work_has_started(floop *loop, int count)
{
    while (started < count)
        assert_ok(floop_run_for(loop, 0.1));
}

TEST(work_hands_over_its_writes_progress_and_posts)
{
    floop_sender *sender = floop_sender_create(loop);
    assert_ok(floop_keep_alive(loop, floop_sender_id(sender), false));
    start_jobs(loop, count_to_ten, (struct job){.sender = sender});
    assert_ok(floop_run(loop));
    assert_ok(floop_keep_alive(loop, floop_sender_id(sender), true));
    floop_sender_release(sender);
    assert_ok(floop_run(loop));

    assert_each_job(1);
    for (const struct job *job = jobs; job < jobs + JOBS; job++) {
        assert_ms(job->progress, 10);
        assert_int_equal(job->posts, 1);
    }
}

TEST(abort_waits_for_work_that_has_started)
{
    loop = use_loop(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        floop_controller *controller = floop_controller_create(loop);
        start_jobs(loop, work_until_aborted,
                   (struct job){.signal = floop_controller_signal(controller)});
        run_until_work_has_started(loop, round % 2);
        assert_ok(floop_abort(controller));
        assert_ok(floop_run(loop));
        assert_each_job(1);
        assert_int_equal(jobs[JOBS - 1].started, 0);
        floop_controller_release(controller);
    }
}

TEST(destroy_waits_for_work_that_has_started)
{
    for (int round = 0; round < ROUNDS; round++) {
        loop = use_loop(NULL);
        start_jobs(loop, work_until_aborted, (struct job){0});
        run_until_work_has_started(loop, round % 2);
        destroy_loop();
        assert_each_job(0);
    }
}

TEST(destroy_may_race_with_work_that_finishes_and_sends)
{
    for (int round = 0; round < ROUNDS; round++) {
        loop = use_loop(NULL);
        floop_sender *sender = floop_sender_create(loop);
        start_jobs(loop, count_to_ten, (struct job){.sender = sender});
        usleep(10 * round);
        destroy_loop();
        floop_sender_release(sender);
        assert_each_job(0);
    }
}
