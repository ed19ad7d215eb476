/* A timer of libuv's. That fires inside the poll, so it posts through a sender, whose callbacks are
 * ordinary tasks of the poll phase. */
#include "webapi/fetch/libcurl/timer.h"

#include <stdlib.h>

#include <frameloop/frameloop.h>
#include <frameloop/uv.h>

#include "webapi/fetch/no_memory.h"

struct timer {
    uv_timer_t uv; /* This comes first, so that the handle can be cast to its timer. */
    floop *loop;
    floop_sender *sender;
    timer_fn *fn;
    void *data;
    bool is_due;
    bool is_firing;
    bool is_posted; /* A post cannot be taken back, so it may find that nothing is due any more. */
};

/* Users see this function's name in traces and reports. */
static void fetch_io(floop *loop, void *data)
{
    (void)loop;
    struct timer *timer = data;
    timer->is_posted = false;
    if (!timer->is_due)
        return;
    timer->is_due = false;
    timer->is_firing = true;
    timer->fn(timer->data);
    timer->is_firing = false;
}

static void fall_due(uv_timer_t *uv)
{
    struct timer *timer = (struct timer *)uv;
    timer->is_due = true;
    if (!timer->is_posted)
        timer->is_posted = floop_send(timer->sender, fetch_io, timer) == 0;
}

void timer_set(struct timer *timer, long ms)
{
    timer->is_due = false;
    uv_timer_stop(&timer->uv);
    /* Posting wakes a host that is waiting already, which starting the timer would not. But a post
     * from our own task could run with no poll in between. */
    if (ms == 0 && !timer->is_firing) {
        fall_due(&timer->uv);
    } else if (ms >= 0) {
        uv_update_time(timer->uv.loop);
        uv_timer_start(&timer->uv, fall_due, (uint64_t)ms, 0);
    }
}

/* A sender's queue takes megabytes by default, and ours never holds more than one post. */
static floop_sender *create_small_sender(floop *loop)
{
    const size_t usual = floop_get_limit(loop, FLOOP_LIMIT_SENDER_QUEUE);
    floop_set_limit(loop, FLOOP_LIMIT_SENDER_QUEUE, 1);
    floop_sender *sender = floop_sender_create(loop);
    floop_set_limit(loop, FLOOP_LIMIT_SENDER_QUEUE, usual);
    return sender;
}

struct timer *timer_open(floop *loop, timer_fn *fn, void *data)
{
    struct timer *timer = malloc(sizeof *timer);
    if (!timer) {
        fail_no_memory();
        return NULL;
    }
    floop_sender *sender = create_small_sender(loop);
    if (!sender) {
        free(timer);
        return NULL;
    }
    *timer = (struct timer){.loop = loop, .sender = sender, .fn = fn, .data = data};
    floop_keep_alive(loop, floop_sender_id(sender), false);
    uv_timer_init(floop_uv(loop), &timer->uv);
    uv_unref((uv_handle_t *)&timer->uv);
    return timer;
}

static void free_timer(uv_handle_t *handle)
{
    free(handle);
}

void timer_close(struct timer *timer)
{
    floop_cancel(timer->loop, floop_sender_id(timer->sender));
    floop_sender_release(timer->sender);
    uv_close((uv_handle_t *)&timer->uv, free_timer);
}
