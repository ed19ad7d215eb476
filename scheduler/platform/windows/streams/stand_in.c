#include "scheduler/platform/windows/streams/stand_in.h"

#include <stdlib.h>
#include <string.h>

#include "scheduler/base/nanos.h"
#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/streams/handle_channel.h"
#include "scheduler/platform/windows/waits.h"

enum {
    STACK_SIZE = 256 << 10,
    MOMENT_MS = 4,      /* A write that takes longer has found no room. */
    PATIENCE_MS = 50,   /* A call that outlasts this cannot be cancelled. */
    NO_WAIT_POLL_MS = 5 /* for a pipe that its maker has set never to wait */
};

enum errand {
    RESTING,
    AWAITING_INPUT,
    WRITING,
    LEAVING,
};

struct stand_in {
    HANDLE handle;
    HANDLE thread;
    HANDLE event;
    OVERLAPPED overlapped;
    bool is_console;

    SRWLOCK lock; /* It guards the rest. */
    CONDITION_VARIABLE has_orders;
    uv_async_t *bell; /* It is NULL once the thread has been dismissed. */
    enum errand errand;
    bool is_abandoned; /* The thread is to free all this. */

    bool wants_input;
    bool has_input;
    /* Windows does not promise that a read of no bytes takes an empty message. So after a wait that
     * has found nothing, the next asks for one byte, which is then the first to be read. */
    bool is_clogged;
    bool has_stray;
    char stray;
    /* What cannot be peeked at, such as a socket, is read ahead. */
    bool reads_ahead;
    char *ahead;
    ptrdiff_t ahead_count; /* as channel_read's */

    char *block; /* It is NULL unless a write is under way. */
    size_t block_size;
    int write_error;
    bool was_slow; /* The last write had to wait. */
};

static void lock(struct stand_in *self)
{
    AcquireSRWLockExclusive(&self->lock);
}

static void unlock(struct stand_in *self)
{
    ReleaseSRWLockExclusive(&self->lock);
}

static bool has_passed(uint64_t start, int ms)
{
    return (nanos)(uv_hrtime() - start) > ms * MILLISECOND;
}

static void free_stand_in(struct stand_in *self)
{
    CloseHandle(self->handle);
    CloseHandle(self->event);
    free(self->ahead);
    free(self);
}

/* The thread's own side */

static OVERLAPPED *prepare(struct stand_in *self)
{
    self->overlapped = (OVERLAPPED){.hEvent = private_event(self->event)};
    return &self->overlapped;
}

static bool cannot_be_peeked_at(HANDLE handle)
{
    return !PeekNamedPipe(handle, NULL, 0, NULL, NULL, NULL) && read_failure(GetLastError()) != 0;
}

/* Returns what a read gave, which is -EAGAIN if it was cut short. A read of no bytes waits for some
 * and takes none. */
static ptrdiff_t wait_and_read(struct stand_in *self, char *bytes, DWORD room)
{
    DWORD count = 0;
    const DWORD error = finish_call(ReadFile(self->handle, bytes, room, &count, prepare(self)),
                                    self->handle, &self->overlapped, &count);
    if (error == ERROR_NO_DATA)
        Sleep(NO_WAIT_POLL_MS);
    if (error == ERROR_NO_DATA || error == ERROR_OPERATION_ABORTED)
        return -EAGAIN;
    return error && error != ERROR_MORE_DATA ? read_failure(error) : (ptrdiff_t)count;
}

static void await_input(struct stand_in *self)
{
    const bool is_clogged = self->is_clogged;
    self->errand = AWAITING_INPUT;
    unlock(self);
    const bool reads_ahead = self->reads_ahead || cannot_be_peeked_at(self->handle);
    lock(self);
    self->reads_ahead = reads_ahead;
    if (reads_ahead && !self->ahead)
        self->ahead = malloc(TRANSFER_SIZE);
    unlock(self);
    ptrdiff_t count = -ENOMEM;
    if (!reads_ahead)
        count = wait_and_read(self, &self->stray, is_clogged ? 1 : 0);
    else if (self->ahead)
        count = wait_and_read(self, self->ahead, TRANSFER_SIZE);
    lock(self);
    self->ahead_count = count;
    self->has_stray = !reads_ahead && count == 1;
    self->is_clogged = false;
    const bool took_empty_message = is_clogged && count == 0;
    self->has_input = count != -EAGAIN && !took_empty_message;
}

/* Returns a count of bytes or an error code. */
static ptrdiff_t write_some(struct stand_in *self, const char *bytes, size_t size)
{
    DWORD count = 0;
    if (self->is_console) {
        const DWORD length = (DWORD)(size / sizeof(wchar_t));
        return WriteConsoleW(self->handle, bytes, length, &count, NULL)
                   ? (ptrdiff_t)(count * sizeof(wchar_t))
                   : last_windows_error();
    }
    const DWORD error =
        finish_call(WriteFile(self->handle, bytes, (DWORD)size, &count, prepare(self)),
                    self->handle, &self->overlapped, &count);
    return error ? write_failure(error) : (ptrdiff_t)count;
}

static void write_block(struct stand_in *self)
{
    const uint64_t start = uv_hrtime();
    size_t done = 0;
    size_t most = self->block_size;
    self->errand = WRITING;
    do {
        const size_t left = self->block_size - done;
        unlock(self);
        const ptrdiff_t count = write_some(self, self->block + done, left < most ? left : most);
        /* A pipe that never waits takes none of what is too much for it. */
        if (count == 0 && most > 512)
            most = most / 4 * 2;
        else if (count == 0)
            Sleep(NO_WAIT_POLL_MS);
        lock(self);
        self->write_error = count < 0 ? (int)count : 0;
        done += count > 0 ? (size_t)count : 0;
    } while (done < self->block_size && !self->write_error && self->bell);
    free(self->block);
    self->block = NULL;
    self->was_slow = has_passed(start, MOMENT_MS);
}

static DWORD WINAPI run_errands(void *data)
{
    struct stand_in *self = data;
    lock(self);
    while (self->bell || self->block) {
        if (self->block) {
            write_block(self);
        } else if (self->wants_input && !self->has_input) {
            await_input(self);
        } else {
            SleepConditionVariableSRW(&self->has_orders, &self->lock, INFINITE, 0);
            continue;
        }
        self->errand = RESTING;
        if (self->bell)
            uv_async_send(self->bell);
    }
    self->errand = LEAVING;
    const bool is_abandoned = self->is_abandoned;
    unlock(self);
    if (is_abandoned)
        free_stand_in(self);
    return 0;
}

/* The loop's side */

int stand_in_start(HANDLE handle, bool is_console, uv_async_t *bell, struct stand_in **started)
{
    struct stand_in *self = malloc(sizeof *self);
    if (!self)
        return -ENOMEM;
    *self = (struct stand_in){.handle = handle,
                              .event = CreateEventW(NULL, TRUE, FALSE, NULL),
                              .is_console = is_console,
                              .lock = SRWLOCK_INIT,
                              .has_orders = CONDITION_VARIABLE_INIT,
                              .bell = bell};
    if (self->event)
        self->thread = CreateThread(NULL, STACK_SIZE, run_errands, self,
                                    STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (self->thread) {
        *started = self;
        return 0;
    }
    if (self->event)
        CloseHandle(self->event);
    free(self);
    return -ENOMEM;
}

/* A timed wait could last a whole tick of the system's clock, which is as long as a frame. */
static void let_thread_run(struct stand_in *self)
{
    unlock(self);
    SwitchToThread();
    lock(self);
}

static void cancel_call(struct stand_in *self)
{
    if (!CancelIoEx(self->handle, &self->overlapped))
        CancelSynchronousIo(self->thread);
}

/* The thread may be about to begin its call, so one attempt is not enough. */
static void interrupt_wait(struct stand_in *self)
{
    const uint64_t start = uv_hrtime();
    while (self->errand == AWAITING_INPUT && !has_passed(start, PATIENCE_MS)) {
        cancel_call(self);
        let_thread_run(self);
    }
}

/* Once a write has failed, the pipe is broken and no call on it waits. */
static bool can_read(const struct stand_in *self)
{
    if (self->reads_ahead)
        return self->has_input;
    return !self->block && (self->has_input || self->write_error == -EPIPE);
}

bool stand_in_await_input(struct stand_in *stand_in, bool is_wanted)
{
    lock(stand_in);
    const bool was_wanted = stand_in->wants_input;
    stand_in->wants_input = is_wanted;
    if (is_wanted && !was_wanted)
        WakeConditionVariable(&stand_in->has_orders);
    else if (was_wanted && !is_wanted && !stand_in->reads_ahead)
        interrupt_wait(stand_in);
    const bool is_ready = can_read(stand_in);
    unlock(stand_in);
    return is_ready;
}

static ptrdiff_t take_ahead(struct stand_in *self, char *bytes, size_t room)
{
    if (self->ahead_count <= 0 || room == 0)
        return self->ahead_count > 0 ? 1 : self->ahead_count;
    const size_t held = (size_t)self->ahead_count;
    const size_t count = held < room ? held : room;
    memcpy(bytes, self->ahead, count);
    memmove(self->ahead, self->ahead + count, held - count);
    self->ahead_count -= (ptrdiff_t)count;
    self->has_input = count < held;
    return (ptrdiff_t)count;
}

static ptrdiff_t take_stray(struct stand_in *self, char *bytes, size_t room)
{
    if (room > 0) {
        *bytes = self->stray;
        self->has_stray = self->has_input = false;
    }
    return 1;
}

static ptrdiff_t take_from_pipe(struct stand_in *self, char *bytes, size_t room)
{
    if (self->has_stray)
        return take_stray(self, bytes, room);
    DWORD held = 0;
    DWORD count = 0;
    if (!PeekNamedPipe(self->handle, NULL, 0, NULL, &held, NULL))
        return read_failure(GetLastError());
    self->has_input = held > 0;
    self->is_clogged = held == 0;
    if (held == 0 || room == 0)
        return held > 0 ? 1 : -EAGAIN;
    OVERLAPPED overlapped = {.hEvent = private_event(self->event)};
    const DWORD size = held < room ? held : (DWORD)room;
    const DWORD error = finish_call(ReadFile(self->handle, bytes, size, &count, &overlapped),
                                    self->handle, &overlapped, &count);
    if (error && error != ERROR_MORE_DATA)
        return read_failure(error);
    count = (DWORD)overlapped.InternalHigh;
    self->has_input = count < held;
    return count > 0 ? (ptrdiff_t)count : -EAGAIN;
}

ptrdiff_t stand_in_read(struct stand_in *stand_in, char *bytes, size_t room)
{
    lock(stand_in);
    ptrdiff_t count = -EAGAIN;
    if (can_read(stand_in))
        count = (stand_in->reads_ahead ? take_ahead : take_from_pipe)(stand_in, bytes, room);
    if (stand_in->wants_input && !stand_in->has_input)
        WakeConditionVariable(&stand_in->has_orders);
    unlock(stand_in);
    return count;
}

void stand_in_write(struct stand_in *stand_in, char *block, size_t size, bool stays)
{
    lock(stand_in);
    const bool wanted_input = stand_in->wants_input;
    stand_in->wants_input = false;
    interrupt_wait(stand_in);
    stand_in->wants_input = wanted_input;
    stand_in->block = block;
    stand_in->block_size = size;
    WakeConditionVariable(&stand_in->has_orders);
    if (stays && !stand_in->was_slow) {
        while (stand_in->block && stand_in->errand == RESTING)
            let_thread_run(stand_in);
        for (const uint64_t start = uv_hrtime(); stand_in->block && !has_passed(start, MOMENT_MS);)
            let_thread_run(stand_in);
    }
    unlock(stand_in);
}

int stand_in_outcome(struct stand_in *stand_in)
{
    lock(stand_in);
    const int outcome = stand_in->block ? -EAGAIN : stand_in->write_error;
    unlock(stand_in);
    return outcome;
}

void stand_in_dismiss(struct stand_in *stand_in)
{
    HANDLE thread = stand_in->thread;
    lock(stand_in);
    stand_in->bell = NULL;
    WakeConditionVariable(&stand_in->has_orders);
    uint64_t start = uv_hrtime();
    while (stand_in->errand != LEAVING && !has_passed(start, PATIENCE_MS)) {
        if (stand_in->errand != RESTING)
            cancel_call(stand_in);
        let_thread_run(stand_in);
        if (stand_in->errand == RESTING)
            start = uv_hrtime();
    }
    const bool has_left = stand_in->errand == LEAVING;
    stand_in->is_abandoned = !has_left;
    unlock(stand_in);
    if (has_left) {
        WaitForSingleObject(thread, INFINITE);
        free_stand_in(stand_in);
    }
    CloseHandle(thread);
}
