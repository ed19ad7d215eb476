#include <sched.h>

#include "ours.h"
#include "subject.h"

const char subject_name[] = BENCH_FRAMELOOP;

static floop *the_loop;
static floop_sender *sender;

void subject_open(bool threaded)
{
    the_loop = open_loop();
    if (threaded) {
        sender = floop_sender_create(the_loop);
        require_ok(sender);
    }
}

void subject_run(void)
{
    require_ok(floop_run(the_loop) == 0);
}

static void on_far_timer(floop *loop, void *data)
{
    bench_fail("the far timer fired");
}

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    require_ok(floop_request_animation_frame(loop, on_frame, data));
}

void subject_add_waiting(void)
{
    require_ok(floop_set_timeout(the_loop, on_far_timer, FAR_TIMER_MS, NULL));
    require_ok(floop_request_animation_frame(the_loop, on_frame, NULL));
}

static void on_link(floop *loop, void *data)
{
    if (job_count())
        floop_stop(loop);
    else
        require_ok(floop_post_task(loop, on_link, NULL, data));
}

void subject_post_chain(void)
{
    require_ok(floop_post_task(the_loop, on_link, NULL, NULL));
}

static void on_task(floop *loop, void *token)
{
    if (job_count_in_order(token))
        floop_stop(loop);
}

void subject_post_batch(void)
{
    for (size_t i = 0; i < job.count; i++)
        require_ok(floop_post_task(the_loop, on_task, NULL, job.tokens + i));
}

static void on_timer(floop *loop, void *data)
{
    if (job_count())
        floop_stop(loop);
}

void subject_set_timers(bool will_cancel)
{
    floop_id *ids = will_cancel ? job_storage(sizeof *ids) : NULL;
    for (size_t i = 0; i < job.count; i++) {
        const floop_id id = floop_set_timeout(the_loop, on_timer, job.delays_us[i] * 1e-3, NULL);
        require_ok(id);
        if (ids)
            ids[i] = id;
    }
}

void subject_cancel_timers(void)
{
    const floop_id *ids = job_storage(sizeof *ids);
    for (size_t i = 0; i < job.count; i++)
        bench_require(floop_cancel(the_loop, ids[job.cancel_order[i]]), "a timer was not waiting");
    subject_run();
    bench_require(job.done == 0, "a cancelled timer fired");
}

void subject_send_batch(void)
{
    for (size_t i = 0; i < job.count; i++) {
        int status;
        while ((status = floop_send(sender, on_task, job.tokens + i)) == FLOOP_ELIMIT)
            sched_yield();
        require_ok(status == 0);
    }
}
