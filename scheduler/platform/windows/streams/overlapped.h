/* One overlapped call at a time, which rings a bell when it is over. libuv's port takes only
 * libuv's own requests, so the system's thread pool waits for ours. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_STREAMS_OVERLAPPED_H
#define SCHEDULER_PLATFORM_WINDOWS_STREAMS_OVERLAPPED_H

#include <stdbool.h>

#include <uv.h>

struct overlapped_call {
    OVERLAPPED overlapped;
    HANDLE handle;
    HANDLE event;
    PTP_WAIT wait;
    bool is_pending;
    DWORD error; /* how the last call has ended, as a number of Windows' */
    DWORD count;
};

/* Returns 0 or an error code. */
int overlapped_open(struct overlapped_call *call, uv_async_t *bell);

/* The first gives the argument for a call on `handle`, and the second takes what that returned. */
OVERLAPPED *overlapped_prepare(struct overlapped_call *call, HANDLE handle);
void overlapped_begun(struct overlapped_call *call, BOOL has_succeeded);

bool overlapped_is_over(struct overlapped_call *call);

/* Ends the call now. Its error is ERROR_OPERATION_ABORTED, unless it was over already. */
void overlapped_cancel(struct overlapped_call *call);

/* Cancels the call, after which the bell does not ring. It is harmless on a zeroed struct. */
void overlapped_close(struct overlapped_call *call);

#endif
