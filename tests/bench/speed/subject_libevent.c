/* libevent's task is an event made active by hand. The events lie in one array, and the base has
 * no lock unless another thread posts. */
#include <event2/event.h>
#include <event2/event_struct.h>
#include <event2/thread.h>

#include "subject.h"

const char subject_name[] = "libevent";

static struct event_base *base;

void subject_open(bool threaded)
{
    if (threaded)
        bench_require(evthread_use_pthreads() == 0, "libevent has no locks");
    struct event_config *config = event_config_new();
    bench_require(config, "no memory");
    /* Without this, a chain of active events keeps timers and I/O waiting for good. */
    event_config_set_max_dispatch_interval(config, NULL, CALLBACKS_PER_POLL, 0);
    base = event_base_new_with_config(config);
    bench_require(base, "libevent made no loop");
    event_config_free(config);
}

void subject_run(void)
{
    event_base_loop(base, EVLOOP_NO_EXIT_ON_EMPTY);
}

static void start_timer(struct event *timer, event_callback_fn fn, short flags, int64_t us)
{
    event_assign(timer, base, -1, flags, fn, NULL);
    event_add(timer, &(struct timeval){.tv_sec = us / 1000000, .tv_usec = us % 1000000});
}

static void on_waiting(evutil_socket_t fd, short events, void *data)
{
}

void subject_add_waiting(void)
{
    static struct event far;
    static struct event frame;
    start_timer(&far, on_waiting, 0, FAR_TIMER_MS * INT64_C(1000));
    start_timer(&frame, on_waiting, EV_PERSIST, FRAME_PERIOD_MS * INT64_C(1000));
}

static void post(struct event *task, event_callback_fn fn, void *data)
{
    event_assign(task, base, -1, 0, fn, data);
    event_active(task, 0, 0);
}

static void on_link(evutil_socket_t fd, short events, void *link)
{
    if (job_count())
        event_base_loopbreak(base);
    else
        event_active(link, 0, 0);
}

void subject_post_chain(void)
{
    static struct event link;
    post(&link, on_link, &link);
}

static void on_task(evutil_socket_t fd, short events, void *token)
{
    if (job_count_in_order(token))
        event_base_loopbreak(base);
}

void subject_post_batch(void)
{
    struct event *tasks = job_storage(sizeof *tasks);
    for (size_t i = 0; i < job.count; i++)
        post(&tasks[i], on_task, job.tokens + i);
}

static void on_timer(evutil_socket_t fd, short events, void *data)
{
    if (job_count())
        event_base_loopbreak(base);
}

void subject_set_timers(bool will_cancel)
{
    struct event *timers = job_storage(sizeof *timers);
    for (size_t i = 0; i < job.count; i++)
        start_timer(&timers[i], on_timer, 0, job.delays_us[i]);
}

void subject_cancel_timers(void)
{
    struct event *timers = job_storage(sizeof *timers);
    for (size_t i = 0; i < job.count; i++)
        event_del(&timers[job.cancel_order[i]]);
    bench_require(event_base_loop(base, EVLOOP_NONBLOCK) == 1, "a timer is still waiting");
}

void subject_send_batch(void)
{
    subject_post_batch();
}
