#include "scheduler/poll_phase.h"

#include <fcntl.h>
#include <unistd.h>

#include <frameloop/uv.h>

#include "scheduler/inspect/tracing.h"
#include "scheduler/queues/inputs.h"
#include "scheduler/work_left.h"

/* How often virtual time lets libuv finish what one poll has started, before it jumps. */
enum {
    MOST_SETTLING_POLLS = 4
};

enum {
    DESCRIPTORS_FOR_LIBUV = 8
};

/* Deadlines closer together than this share a wake-up, as under the kernel's own timer slack. */
#define SHORTEST_SLEEP (50 * MICROSECOND)

static void ignore_alarm(uv_poll_t *watch, int status, int events)
{
    (void)watch;
    (void)status;
    (void)events;
}

static nanos wake_time(const floop *loop)
{
    return nanos_min(next_work_time(loop), loop->run.end);
}

static bool may_sleep(floop *loop)
{
    return loop->run.mode == RUN_WAITING && !loop->run.stopped && !loop->run.finishing &&
           wake_time(loop) > loop->timing.now && loop_is_alive(loop);
}

static bool clock_may_jump(const floop *loop)
{
    return loop->clock.is_virtual && !loop_clock_is_held(loop) && wake_time(loop) != NEVER;
}

void poller_set_alarm(floop *loop, nanos deadline)
{
    const bool is_real = deadline != NEVER && !loop->clock.is_virtual;
    alarm_set(&loop->poller.alarm, is_real ? loop->clock.origin + deadline : NEVER);
}

static nanos alarm_time(const floop *loop)
{
    return nanos_max(wake_time(loop), loop->poller.asked_at + SHORTEST_SLEEP);
}

/* The program's own libuv timers run before libuv sleeps, and may have given us work. */
static void before_sleep(uv_prepare_t *prepare)
{
    floop *loop = CONTAINER_OF(prepare, floop, poller.before_sleep);
    if (!loop->poller.sleeping)
        return;
    if (may_sleep(loop) && !clock_may_jump(loop))
        poller_set_alarm(loop, alarm_time(loop));
    else
        uv_stop(&loop->poller.uv);
}

static void ask_kernel(floop *loop)
{
    loop->poller.run_libuv(&loop->poller.uv, UV_RUN_NOWAIT);
    stack_clear(loop);
    inputs_gather(loop);
    timing_restart(loop);
}

static void sleep_in_kernel(floop *loop)
{
    const nanos began = loop->timing.now;
    tracing_begin(loop, "sleep");
    loop->poller.sleeping = true;
    loop->poller.run_libuv(&loop->poller.uv, UV_RUN_ONCE);
    loop->poller.sleeping = false;
    stack_clear(loop);
    tracing_end(loop);
    inputs_gather(loop);
    /* What comes after a sleep may be of any length. */
    loop->timing.steps_are_short = false;
    timing_restart(loop);
    loop->stats.sleeps++;
    loop->stats.asleep_ms += nanos_to_ms(loop->timing.now - began);
}

static void poll_in_real_time(floop *loop)
{
    if (loop->inputs.count > 0 && may_sleep(loop)) {
        inputs_gather(loop);
        timing_restart(loop);
    }
    /* With memory left to give back, the next turn comes at once. */
    if (!loop->slab.may_shrink && may_sleep(loop))
        sleep_in_kernel(loop);
    else
        ask_kernel(loop);
}

static void poll_in_virtual_time(floop *loop)
{
    int polls = 0;
    do
        ask_kernel(loop);
    while (may_sleep(loop) && uv_backend_timeout(&loop->poller.uv) == 0 &&
           ++polls < MOST_SETTLING_POLLS);
    if (!may_sleep(loop))
        return;
    if (!clock_may_jump(loop)) {
        sleep_in_kernel(loop);
        return;
    }
    tracing_begin(loop, "sleep");
    loop->clock.virtual_now = wake_time(loop);
    tracing_end(loop);
    timing_restart(loop);
}

void poller_poll(floop *loop)
{
    struct poller *poller = &loop->poller;
    if (loop->clock.is_virtual)
        poll_in_virtual_time(loop);
    else
        poll_in_real_time(loop);
    poller->must_ask = false;
    if (queue_is_empty(&loop->queues, PLACE_PENDING))
        poller->deferred = 0;
    poller->asked_at = loop->timing.now;
    poller->asked_at_step = loop->steps;
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void close_libuv(uv_loop_t *uv)
{
    /* A request's last callback may open another handle. */
    do {
        uv_walk(uv, close_handle, NULL);
        uv_run(uv, UV_RUN_ONCE);
    } while (uv_loop_close(uv) == UV_EBUSY);
}

/* libuv aborts when it closes a descriptor below 3, so none of ours may get such a number. */
static int fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) >= 0)
            continue;
        const int filler = open("/dev/null", O_RDWR);
        if (filler < 0)
            return -errno;
        if (filler > STDERR_FILENO)
            close(filler); /* another thread was first */
    }
    return 0;
}

int poller_check_free_descriptors(void)
{
    int probes[DESCRIPTORS_FOR_LIBUV];
    size_t made = 0;
    while (made < DESCRIPTORS_FOR_LIBUV && (probes[made] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        made++;
    const int error = made < DESCRIPTORS_FOR_LIBUV ? -errno : 0;
    while (made > 0)
        close(probes[--made]);
    return error;
}

int poller_open(floop *loop)
{
    struct poller *poller = &loop->poller;
    poller->run_libuv = uv_run;
    int error = fill_standard_descriptors();
    if (!error)
        error = alarm_open(&poller->alarm);
    if (error)
        return error;
    /* Short of descriptors, uv_loop_init leaks one, or aborts on its first call in a process. */
    error = poller_check_free_descriptors();
    if (!error)
        error = uv_loop_init(&poller->uv);
    if (error) {
        alarm_close(&poller->alarm);
        return error;
    }
    error = uv_poll_init(&poller->uv, &poller->alarm_watch, poller->alarm.fd);
    if (error) {
        poller_close(loop);
        return error;
    }
    uv_poll_start(&poller->alarm_watch, UV_READABLE, ignore_alarm);
    uv_prepare_init(&poller->uv, &poller->before_sleep);
    uv_prepare_start(&poller->before_sleep, before_sleep);
    uv_unref((uv_handle_t *)&poller->before_sleep);
    return 0;
}

void poller_close(floop *loop)
{
    close_libuv(&loop->poller.uv);
    alarm_close(&loop->poller.alarm);
}

uv_loop_t *floop_uv(floop *loop)
{
    /* A release function may need it during destroy, to close the program's handles. */
    if (guard_thread(loop, __func__) || (!loop->guard.closing && guard_admit(loop, __func__)))
        return NULL;
    return &loop->poller.uv;
}
