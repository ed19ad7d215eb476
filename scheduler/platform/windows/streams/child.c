/* A child is a handle, which the system's thread pool waits on. A group is a job object.
 *
 * Windows has no signals. A process can be ended, and a group that shares our console can be sent
 * Ctrl-Break, which it may handle. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/streams/spawn.h"
#include "scheduler/platform/windows/waits.h"

enum {
    GROUP_POLL_MS = 5,
    KILL_SIGNAL = 9, /* SIGKILL, for which the C runtime has no name */
    LAST_SIGNAL = 64,
    SIGNAL_CODES = 128, /* A child that we end exits with this plus the signal, as in a shell. */
};

struct child {
    uv_async_t bell;
    child_ended_fn *fn;
    void *data;
    PTP_WAIT wait;
    HANDLE process;
    HANDLE job; /* It is NULL unless the child leads a group. */
    atomic_bool awaits_group;
    int asked_with, ended_with; /* signals, or 0 */
};

static bool has_members(HANDLE job)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
    return QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts,
                                     sizeof counts, NULL) &&
           counts.ActiveProcesses > 0;
}

static void CALLBACK note_end(PTP_CALLBACK_INSTANCE instance, void *data, PTP_WAIT wait,
                              TP_WAIT_RESULT result)
{
    (void)wait;
    (void)result;
    struct child *child = data;
    if (child->awaits_group)
        CallbackMayRunLong(instance);
    /* A job does not promise to tell when it has emptied. */
    while (child->awaits_group && has_members(child->job))
        Sleep(GROUP_POLL_MS);
    uv_async_send(&child->bell);
}

static void answer(uv_async_t *bell)
{
    const struct child *child = CONTAINER_OF(bell, struct child, bell);
    child->fn(child->data);
}

/* A member may detach a child of its own from the group. */
static int open_job(HANDLE *job)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    *job = CreateJobObjectW(NULL, NULL);
    return *job && SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits,
                                           sizeof limits)
               ? 0
               : last_windows_error();
}

static void stop_waiting(struct child *child)
{
    child->awaits_group = false;
    close_pool_wait(child->wait);
    if (child->job)
        CloseHandle(child->job);
}

int child_start(struct poller *poller, const struct child_plan *plan, child_ended_fn *fn,
                void *data, struct child_start *started)
{
    *started = (struct child_start){0};
    struct child *child = malloc(sizeof *child);
    if (!child)
        return -ENOMEM;
    *child =
        (struct child){.fn = fn, .data = data, .wait = CreateThreadpoolWait(note_end, child, NULL)};
    int error = child->wait ? 0 : -ENOMEM;
    if (!error && plan->ties != CHILD_IN_OUR_GROUP)
        error = open_job(&child->job);
    if (!error)
        error = spawn(poller, plan, child->job, started, &child->process);
    if (error) {
        stop_waiting(child);
        free(child);
        return error;
    }
    uv_async_init(&poller->uv, &child->bell, answer);
    uv_unref((uv_handle_t *)&child->bell);
    SetThreadpoolWait(child->wait, child->process, NULL);
    started->child = child;
    return 0;
}

/* A child that had ended by itself before our signal came keeps its own code. */
struct child_end child_end(struct child *child)
{
    DWORD code = 0;
    if (!GetExitCodeProcess(child->process, &code))
        return (struct child_end){.error = last_windows_error()};
    if (child->ended_with && code == SIGNAL_CODES + (DWORD)child->ended_with)
        return (struct child_end){.code = -1, .signal = child->ended_with};
    if (child->asked_with && code == CONTROL_C_EXIT)
        return (struct child_end){.code = -1, .signal = child->asked_with};
    return (struct child_end){.code = (int)code};
}

static bool shares_our_console(DWORD pid)
{
    DWORD first = 0;
    const DWORD room = 2 * GetConsoleProcessList(&first, 1);
    DWORD *pids = room > 0 ? calloc(room, sizeof *pids) : NULL;
    const DWORD count = pids ? GetConsoleProcessList(pids, room) : 0;
    bool is_found = false;
    for (DWORD i = 0; i < count && count <= room; i++)
        is_found |= pids[i] == pid;
    free(pids);
    return is_found;
}

/* Sent to anything but a group on our console, the event could reach every process there. */
static bool send_break(struct child *child, int number)
{
    const DWORD pid = GetProcessId(child->process);
    if (!child->job || !shares_our_console(pid) || !GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, pid))
        return false;
    child->asked_with = number;
    return true;
}

static int end_now(struct child *child, int number)
{
    if (!child->ended_with)
        child->ended_with = number;
    const UINT code = (UINT)(SIGNAL_CODES + child->ended_with);
    if (child->job ? TerminateJobObject(child->job, code) : TerminateProcess(child->process, code))
        return 0;
    /* Our handle has every right, so this refusal means that the process is ending already. */
    return GetLastError() == ERROR_ACCESS_DENIED ? 0 : last_windows_error();
}

int child_signal(struct child *child, int number)
{
    switch (number) {
    case 0:
        return 0;
    case SIGBREAK:
        return send_break(child, number) ? 0 : -ENOTSUP;
    case SIGTERM:
        return send_break(child, number) ? 0 : end_now(child, number);
    case KILL_SIGNAL:
        return end_now(child, number);
    default:
        return number < 0 || number > LAST_SIGNAL ? -EINVAL : -ENOTSUP;
    }
}

void child_terminate(struct child *child)
{
    child->awaits_group = child->job != NULL;
    child_signal(child, SIGTERM);
}

bool child_kill(struct child *child)
{
    const int error = end_now(child, KILL_SIGNAL);
    child->awaits_group = false;
    return !error;
}

void child_close(struct child *child, bool waits)
{
    if (!child)
        return;
    stop_waiting(child);
    if (waits)
        WaitForSingleObject(child->process, INFINITE);
    CloseHandle(child->process);
    uv_close((uv_handle_t *)&child->bell, free_handle);
}
