/* The alarm is a waitable timer. A loop with a window sleeps on that timer, its messages and a
 * lookout together. Any other sleeps in libuv, and the timer is relayed to libuv's port. */
#include "scheduler/platform/windows/alarm.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "scheduler/platform/system_clock.h"
#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/waits.h"

enum {
    HIGH_RESOLUTION = 2, /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, from Windows 10 1803 */
    TIMER_UNIT = 100,    /* in nanoseconds */
    ANY_NUMBER_OF_THREADS = 64,
    POLLING_MS = 4,
};

struct alarm {
    uv_async_t keeper; /* It is never sent. */
    HANDLE port;
    HANDLE timer;
    PTP_WAIT relay;
    atomic_bool is_relaying;
    bool is_set;
    struct lookout *for_sleep; /* It is NULL until the first sleep with a window. */
    struct lookout *for_host;
};

static void CALLBACK relay_ring(PTP_CALLBACK_INSTANCE instance, void *self, PTP_WAIT wait,
                                TP_WAIT_RESULT result)
{
    (void)instance;
    (void)wait;
    (void)result;
    struct alarm *alarm = self;
    alarm->is_relaying = false;
    post_empty_packet(alarm->port);
}

static HANDLE open_timer(DWORD flags)
{
    return CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_MANUAL_RESET | flags,
                                  TIMER_ALL_ACCESS);
}

int alarm_open(struct alarm **opened)
{
    struct alarm *alarm = calloc(1, sizeof *alarm);
    if (!alarm)
        return -ENOMEM;
    alarm->timer = open_timer(HIGH_RESOLUTION);
    if (!alarm->timer)
        alarm->timer = open_timer(0);
    if (alarm->timer)
        alarm->relay = CreateThreadpoolWait(relay_ring, alarm, NULL);
    if (!alarm->relay) {
        const int error = last_windows_error();
        alarm_free(alarm);
        return error;
    }
    *opened = alarm;
    return 0;
}

/* libuv's own port gives packets to one running thread at a time, so a lookout that had yet to
 * block would hide them from the loop. Nothing is tied to that port yet, and it is replaced. We
 * keep a second handle, since libuv closes its own while the relay may still post. */
int alarm_attach(struct alarm *alarm, uv_loop_t *uv)
{
    HANDLE self = GetCurrentProcess();
    HANDLE for_libuv = NULL;
    alarm->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, ANY_NUMBER_OF_THREADS);
    if (!alarm->port ||
        !DuplicateHandle(self, alarm->port, self, &for_libuv, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return last_windows_error();
    CloseHandle(uv->iocp);
    uv->iocp = for_libuv;
    return error_from_libuv(uv_async_init(uv, &alarm->keeper, NULL));
}

void alarm_free(struct alarm *alarm)
{
    lookout_close(alarm->for_sleep);
    close_pool_wait(alarm->relay);
    if (alarm->timer)
        CloseHandle(alarm->timer);
    if (alarm->port)
        CloseHandle(alarm->port);
    free(alarm);
}

uv_handle_t *alarm_handle(struct alarm *alarm)
{
    return (uv_handle_t *)&alarm->keeper;
}

/* The timer counts on another clock than ours, and may ring a little early. So it is set anew even
 * for the same time. Cancelling would not silence one that has rung, but setting does. */
void alarm_set(struct alarm *alarm, nanos time)
{
    if (time == NEVER && !alarm->is_set)
        return;
    alarm->is_set = time != NEVER;
    const nanos wait = alarm->is_set ? nanos_max(time - system_time(), 0) : LONGEST_TIME;
    const LARGE_INTEGER relative = {.QuadPart = -(wait / TIMER_UNIT + 1)};
    SetWaitableTimer(alarm->timer, &relative, 0, NULL, NULL, FALSE);
}

void alarm_relay_to_port(struct alarm *alarm)
{
    if (alarm->is_set && !atomic_exchange(&alarm->is_relaying, true))
        SetThreadpoolWait(alarm->relay, alarm->timer, NULL);
}

void alarm_set_hosts_lookout(struct alarm *alarm, struct lookout *lookout)
{
    alarm->for_host = lookout;
}

/* A message stays new, and ends every wait, until something looks at the queue. An input need not.
 * The loop of a drag or a menu does, and would miss a message that is no longer new. */
static void acknowledge_messages(void)
{
    GUITHREADINFO info = {.cbSize = sizeof info};
    GetGUIThreadInfo(GetCurrentThreadId(), &info);
    if (!info.hwndCapture && !(info.flags & (GUI_INMOVESIZE | GUI_INMENUMODE)))
        GetQueueStatus(QS_ALLINPUT);
}

/* Messages that were queued before the input last looked do not end the wait, so an input that
 * leaves some alone does not make the loop spin. */
static void wait_with_messages(struct alarm *alarm, DWORD timeout)
{
    HANDLE awaited[2] = {alarm->timer};
    DWORD count = 1;
    /* With no thread to be had, I/O is found by waking often. */
    if (alarm->for_sleep || lookout_open(alarm->port, NULL, NULL, &alarm->for_sleep) == 0)
        awaited[count++] = lookout_watch(alarm->for_sleep);
    else if (timeout > POLLING_MS)
        timeout = POLLING_MS;
    if (MsgWaitForMultipleObjectsEx(count, awaited, timeout, QS_ALLINPUT, 0) ==
        WAIT_OBJECT_0 + count)
        acknowledge_messages();
    lookout_recall(alarm->for_sleep);
}

bool system_sleep(struct alarm *alarm, bool expects_input)
{
    if (!expects_input) {
        alarm_relay_to_port(alarm);
        return false;
    }
    const int ms = uv_backend_timeout(alarm->keeper.loop);
    if (ms != 0)
        wait_with_messages(alarm, ms < 0 ? INFINITE : (DWORD)ms);
    return true;
}

void system_take_back_loop(struct alarm *alarm)
{
    lookout_recall(alarm->for_host);
}
