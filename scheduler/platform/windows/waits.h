/* Waiting for overlapped calls, and ending the waits of the system's thread pool. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_WAITS_H
#define SCHEDULER_PLATFORM_WINDOWS_WAITS_H

#include <stdint.h>
#include <windows.h>

/* An event as OVERLAPPED's, marked so that a port which the program has tied the handle to hears
 * nothing of our calls. */
static inline HANDLE private_event(HANDLE event)
{
    return (HANDLE)((uintptr_t)event | 1); // NOLINT(performance-no-int-to-ptr)
}

/* Takes what a read or a write has returned, and waits for it if the handle is overlapped. Returns
 * Windows' error number. */
static inline DWORD finish_call(BOOL has_succeeded, HANDLE handle, OVERLAPPED *call, DWORD *count)
{
    if (!has_succeeded && GetLastError() == ERROR_IO_PENDING)
        has_succeeded = GetOverlappedResult(handle, call, count, TRUE);
    return has_succeeded ? ERROR_SUCCESS : GetLastError();
}

/* The callback does not run after this. `wait` may be NULL. */
static inline void close_pool_wait(PTP_WAIT wait)
{
    if (!wait)
        return;
    SetThreadpoolWait(wait, NULL, NULL);
    WaitForThreadpoolWaitCallbacks(wait, TRUE);
    CloseThreadpoolWait(wait);
}

#endif
