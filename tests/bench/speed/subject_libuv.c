/* libuv has no tasks. An idle handle is its cheapest way to run once a turn, and a timer of 0 its
 * cheapest way to run many callbacks oldest first. */
#include <uv.h>

#include "locked_queue.h"
#include "subject.h"

const char subject_name[] = "libuv";

static uv_loop_t *loop;
static uv_async_t wake;

static void on_wake(uv_async_t *async)
{
    locked_queue_drain();
}

void subject_open(bool threaded)
{
    loop = uv_default_loop();
    bench_require(loop, "libuv made no loop");
    if (threaded)
        uv_async_init(loop, &wake, on_wake);
}

void subject_run(void)
{
    uv_run(loop, UV_RUN_DEFAULT);
}

static void on_waiting(uv_timer_t *timer)
{
}

void subject_add_waiting(void)
{
    static uv_timer_t far;
    static uv_timer_t frame;
    uv_timer_init(loop, &far);
    uv_timer_start(&far, on_waiting, FAR_TIMER_MS, 0);
    uv_timer_init(loop, &frame);
    uv_timer_start(&frame, on_waiting, FRAME_PERIOD_MS, FRAME_PERIOD_MS);
}

static void on_link(uv_idle_t *idle)
{
    if (job_count())
        uv_stop(loop);
}

void subject_post_chain(void)
{
    static uv_idle_t idle;
    uv_idle_init(loop, &idle);
    uv_idle_start(&idle, on_link);
}

static void on_post(void *token)
{
    if (job_count_in_order(token))
        uv_stop(loop);
}

/* A job that is repeated uses its handles again. */
static void init_once(uv_timer_t *timer)
{
    if (!job.is_repeat)
        uv_timer_init(loop, timer);
}

static void on_task(uv_timer_t *timer)
{
    on_post(timer->data);
}

void subject_post_batch(void)
{
    uv_timer_t *timers = job_storage(sizeof *timers);
    for (size_t i = 0; i < job.count; i++) {
        init_once(&timers[i]);
        timers[i].data = job.tokens + i;
        uv_timer_start(&timers[i], on_task, 0, 0);
    }
}

static void on_timer(uv_timer_t *timer)
{
    if (job_count())
        uv_stop(loop);
}

void subject_set_timers(bool will_cancel)
{
    uv_timer_t *timers = job_storage(sizeof *timers);
    uv_update_time(loop);
    for (size_t i = 0; i < job.count; i++) {
        init_once(&timers[i]);
        uv_timer_start(&timers[i], on_timer, job.delays_us[i] / 1000, 0);
    }
}

void subject_cancel_timers(void)
{
    uv_timer_t *timers = job_storage(sizeof *timers);
    for (size_t i = 0; i < job.count; i++)
        uv_timer_stop(&timers[job.cancel_order[i]]);
    bench_require(!uv_loop_alive(loop), "a timer is still waiting");
}

void subject_send_batch(void)
{
    for (size_t i = 0; i < job.count; i++) {
        if (locked_queue_push(on_post, job.tokens + i))
            uv_async_send(&wake);
    }
}
