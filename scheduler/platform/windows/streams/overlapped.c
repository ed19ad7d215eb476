#include "scheduler/platform/windows/streams/overlapped.h"

#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/waits.h"

static void CALLBACK ring(PTP_CALLBACK_INSTANCE instance, void *bell, PTP_WAIT wait,
                          TP_WAIT_RESULT result)
{
    (void)instance;
    (void)wait;
    (void)result;
    uv_async_send(bell);
}

int overlapped_open(struct overlapped_call *call, uv_async_t *bell)
{
    *call = (struct overlapped_call){.event = CreateEventW(NULL, TRUE, FALSE, NULL)};
    if (call->event)
        call->wait = CreateThreadpoolWait(ring, bell, NULL);
    return call->wait ? 0 : -ENOMEM;
}

OVERLAPPED *overlapped_prepare(struct overlapped_call *call, HANDLE handle)
{
    call->handle = handle;
    call->overlapped = (OVERLAPPED){.hEvent = private_event(call->event)};
    return &call->overlapped;
}

void overlapped_begun(struct overlapped_call *call, BOOL has_succeeded)
{
    call->error = has_succeeded ? ERROR_SUCCESS : GetLastError();
    call->is_pending = call->error == ERROR_IO_PENDING;
    if (call->is_pending)
        SetThreadpoolWait(call->wait, call->event, NULL);
    else
        call->count = (DWORD)call->overlapped.InternalHigh;
}

static bool take_outcome(struct overlapped_call *call, DWORD patience_ms)
{
    if (call->is_pending && WaitForSingleObject(call->event, patience_ms) == WAIT_OBJECT_0) {
        const bool has_succeeded =
            GetOverlappedResult(call->handle, &call->overlapped, &call->count, FALSE);
        call->error = has_succeeded ? ERROR_SUCCESS : GetLastError();
        call->is_pending = false;
    }
    return !call->is_pending;
}

bool overlapped_is_over(struct overlapped_call *call)
{
    if (take_outcome(call, 0))
        return true;
    /* Wine may have spent the wait on the end of the call before this one, so it is set again. */
    SetThreadpoolWait(call->wait, call->event, NULL);
    return false;
}

void overlapped_cancel(struct overlapped_call *call)
{
    if (call->is_pending)
        CancelIoEx(call->handle, &call->overlapped);
    take_outcome(call, INFINITE);
}

void overlapped_close(struct overlapped_call *call)
{
    close_pool_wait(call->wait);
    overlapped_cancel(call);
    if (call->event)
        CloseHandle(call->event);
}
