/* libev has no tasks. An idle watcher is its cheapest way to run once a turn, and a timer that is
 * already due its cheapest way to run many callbacks oldest first. ev_feed_event is faster, but
 * it runs the newest callback first, and serves no timer or I/O until none is left. */
#include <ev.h>

#include "locked_queue.h"
#include "subject.h"

const char subject_name[] = "libev";

static struct ev_loop *the_loop;
static ev_async wake;

static void on_wake(struct ev_loop *loop, ev_async *async, int events)
{
    locked_queue_drain();
}

void subject_open(bool threaded)
{
    the_loop = ev_loop_new(EVFLAG_AUTO);
    bench_require(the_loop, "libev made no loop");
    if (threaded) {
        ev_async_init(&wake, on_wake);
        ev_async_start(the_loop, &wake);
    }
}

void subject_run(void)
{
    ev_run(the_loop, 0);
}

static void on_waiting(struct ev_loop *loop, ev_timer *timer, int events)
{
}

static void start_timer(ev_timer *timer, void (*fn)(struct ev_loop *, ev_timer *, int),
                        double after_s, double repeat_s)
{
    ev_timer_init(timer, fn, after_s, repeat_s);
    ev_timer_start(the_loop, timer);
}

void subject_add_waiting(void)
{
    static ev_timer far;
    static ev_timer frame;
    start_timer(&far, on_waiting, FAR_TIMER_MS * 1e-3, 0);
    start_timer(&frame, on_waiting, FRAME_PERIOD_MS * 1e-3, FRAME_PERIOD_MS * 1e-3);
}

static void on_link(struct ev_loop *loop, ev_idle *idle, int events)
{
    if (job_count())
        ev_break(loop, EVBREAK_ONE);
}

void subject_post_chain(void)
{
    static ev_idle idle;
    ev_idle_init(&idle, on_link);
    ev_idle_start(the_loop, &idle);
}

static void on_post(void *token)
{
    if (job_count_in_order(token))
        ev_break(the_loop, EVBREAK_ONE);
}

static void on_task(struct ev_loop *loop, ev_timer *timer, int events)
{
    on_post(timer->data);
}

void subject_post_batch(void)
{
    ev_timer *timers = job_storage(sizeof *timers);
    for (size_t i = 0; i < job.count; i++) {
        /* libev leaves ties in any order, so each deadline lies a little less far in the past. */
        timers[i].data = job.tokens + i;
        start_timer(&timers[i], on_task, -1e-6 * (double)(job.count - i), 0);
    }
}

static void on_timer(struct ev_loop *loop, ev_timer *timer, int events)
{
    if (job_count())
        ev_break(loop, EVBREAK_ONE);
}

void subject_set_timers(bool will_cancel)
{
    ev_timer *timers = job_storage(sizeof *timers);
    ev_now_update(the_loop);
    for (size_t i = 0; i < job.count; i++) {
        if (job.never_early)
            ev_now_update(the_loop);
        start_timer(&timers[i], on_timer, job.delays_us[i] * 1e-6, 0);
    }
}

void subject_cancel_timers(void)
{
    ev_timer *timers = job_storage(sizeof *timers);
    for (size_t i = 0; i < job.count; i++)
        ev_timer_stop(the_loop, &timers[job.cancel_order[i]]);
    bench_require(!ev_run(the_loop, EVRUN_NOWAIT), "a timer is still waiting");
}

void subject_send_batch(void)
{
    for (size_t i = 0; i < job.count; i++) {
        if (locked_queue_push(on_post, job.tokens + i))
            ev_async_send(the_loop, &wake);
    }
}
