#include "scheduler/platform/windows/files/relay.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <uv.h>

#include "scheduler/platform/libuv/socket_calls.h"
#include "scheduler/platform/process.h"
#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/waits.h"

enum {
    PIECE_SIZE = 64 << 10
};

struct file_relay {
    HANDLE source, thread, has_read;
    OVERLAPPED call;
    SOCKET outlet, inlet;
    atomic_bool is_closing;
    atomic_int error; /* It is set before the outlet comes to its end. */
    char piece[PIECE_SIZE];
};

/* Returns false at the end. A standard stream may have been opened for overlapped calls or not, and
 * this suits both. */
static bool read_piece(struct file_relay *relay, DWORD *count)
{
    relay->call = (OVERLAPPED){.hEvent = private_event(relay->has_read)};
    const DWORD number =
        finish_call(ReadFile(relay->source, relay->piece, PIECE_SIZE, count, &relay->call),
                    relay->source, &relay->call, count);
    if (number == ERROR_SUCCESS)
        return *count > 0 || GetFileType(relay->source) == FILE_TYPE_PIPE;
    if (number == ERROR_MORE_DATA) {
        *count = PIECE_SIZE;
        return true;
    }
    relay->error = read_failure(number);
    return false;
}

static DWORD WINAPI pass_bytes_on(void *self)
{
    struct file_relay *relay = self;
    for (DWORD count = 0; !relay->is_closing && read_piece(relay, &count);) {
        if (send(relay->inlet, relay->piece, (int)count, 0) != (int)count) {
            relay->error = -EIO;
            break;
        }
    }
    shutdown(relay->inlet, SD_SEND);
    return 0;
}

static int start(struct file_relay *relay)
{
    uv_os_sock_t pair[2];
    const int error = error_from_libuv(uv_socketpair(SOCK_STREAM, 0, pair, UV_NONBLOCK_PIPE, 0));
    if (error)
        return error;
    relay->outlet = pair[0];
    relay->inlet = pair[1];
    unsigned long never_waits = 1;
    if (ioctlsocket(relay->outlet, (long)FIONBIO, &never_waits) != 0)
        return socket_last_error();
    relay->has_read = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (relay->has_read)
        relay->thread = CreateThread(NULL, 0, pass_bytes_on, relay, 0, NULL);
    return relay->thread ? 0 : last_windows_error();
}

int relay_open(void *handle, struct file_relay **opened, floop_descriptor *readable)
{
    struct file_relay *relay = calloc(1, sizeof *relay);
    if (!relay) {
        CloseHandle(handle);
        return -ENOMEM;
    }
    relay->source = handle;
    relay->outlet = relay->inlet = INVALID_SOCKET;
    const int error = start(relay);
    if (error) {
        relay_close(relay);
        return error;
    }
    *opened = relay;
    *readable = relay->outlet;
    return 0;
}

ptrdiff_t relay_read(struct file_relay *relay, char *bytes, size_t room)
{
    const int count = recv(relay->outlet, bytes, room < INT_MAX ? (int)room : INT_MAX, 0);
    if (count < 0)
        return socket_last_error();
    return count > 0 ? count : relay->error;
}

void relay_close(struct file_relay *relay)
{
    relay->is_closing = true;
    /* This ends a send that waits for room. */
    if (relay->outlet != INVALID_SOCKET)
        closesocket(relay->outlet);
    if (relay->thread) {
        /* A cancellation that comes just before the read does nothing, so it is repeated. */
        for (DWORD wait_ms = 0; WaitForSingleObject(relay->thread, wait_ms) == WAIT_TIMEOUT;
             wait_ms = 1) {
            if (!CancelSynchronousIo(relay->thread))
                CancelIoEx(relay->source, &relay->call);
        }
        CloseHandle(relay->thread);
    }
    if (relay->inlet != INVALID_SOCKET)
        closesocket(relay->inlet);
    if (relay->has_read)
        CloseHandle(relay->has_read);
    CloseHandle(relay->source);
    free(relay);
}
