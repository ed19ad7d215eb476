#include "scheduler/platform/windows/files/contents.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winioctl.h>

#include "scheduler/platform/windows/files/patience.h"

/* Each read and write is bounded, so that an abort is soon noticed. */
enum {
    LARGEST_TRANSFER = 4 << 20,
    PIECE_SIZE = 256 << 10
};

static DWORD bounded(size_t size)
{
    return size < LARGEST_TRANSFER ? (DWORD)size : LARGEST_TRANSFER;
}

int open_to_read(const struct path *path, const atomic_bool *stopped, HANDLE *opened)
{
    struct patience patience = {.stopped = stopped};
    int error;
    do
        error = entry_open(path, GENERIC_READ, FILE_FLAG_SEQUENTIAL_SCAN, opened);
    while (error == -EBUSY && patience_wait(&patience, &error));
    return error;
}

ptrdiff_t read_at(HANDLE file, uint64_t offset, char *bytes, size_t room)
{
    OVERLAPPED position = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count = 0;
    if (ReadFile(file, bytes, bounded(room), &count, &position))
        return (ptrdiff_t)count;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : last_windows_error();
}

int write_all(HANDLE file, const char *bytes, size_t size, const atomic_bool *stopped)
{
    for (size_t done = 0; done < size;) {
        if (stopped && *stopped)
            return FLOOP_EABORTED;
        DWORD count = 0;
        if (!WriteFile(file, bytes + done, bounded(size - done), &count, NULL))
            return last_windows_error();
        if (count == 0)
            return -ENOSPC;
        done += count;
    }
    return 0;
}

static bool is_all_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static int pass_over(HANDLE file, ptrdiff_t count)
{
    const LARGE_INTEGER distance = {.QuadPart = count};
    return SetFilePointerEx(file, distance, NULL, FILE_CURRENT) ? 0 : last_windows_error();
}

int pour(HANDLE from, HANDLE to, bool keeps_holes, const atomic_bool *stopped)
{
    char *piece = malloc(PIECE_SIZE);
    if (!piece)
        return -ENOMEM;
    DWORD unused;
    if (keeps_holes)
        keeps_holes = DeviceIoControl(to, FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &unused, NULL);
    int error = 0;
    ptrdiff_t count;
    for (uint64_t done = 0; !error && (count = read_at(from, done, piece, PIECE_SIZE)) != 0;
         done += (uint64_t)count) {
        if (count < 0)
            error = (int)count;
        else if (*stopped)
            error = FLOOP_EABORTED;
        else if (keeps_holes && is_all_zero(piece, (size_t)count))
            error = pass_over(to, count);
        else
            error = write_all(to, piece, (size_t)count, NULL);
    }
    free(piece);
    return error || !keeps_holes || SetEndOfFile(to) ? error : last_windows_error();
}

static HANDLE open_stream(const struct path *file, const wchar_t *name, DWORD access,
                          DWORD creation)
{
    struct path path;
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (path_copy(&path, file) == 0 && path_append(&path, name, wcslen(name)) == 0)
        handle = CreateFileW(path.text, access, SHARE_ALL, NULL, creation, 0, NULL);
    path_free(&path);
    return handle;
}

static void copy_stream(const struct path *from, const struct path *to, const wchar_t *name,
                        const atomic_bool *stopped)
{
    HANDLE source = open_stream(from, name, GENERIC_READ, OPEN_EXISTING);
    if (source == INVALID_HANDLE_VALUE)
        return;
    HANDLE copy = open_stream(to, name, GENERIC_WRITE, CREATE_NEW);
    if (copy != INVALID_HANDLE_VALUE)
        flush_and_close(copy, pour(source, copy, false, stopped));
    CloseHandle(source);
}

void copy_named_streams(const struct path *from, const struct path *to, const atomic_bool *stopped)
{
    WIN32_FIND_STREAM_DATA stream;
    HANDLE search = FindFirstStreamW(from->text, FindStreamInfoStandard, &stream, 0);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (wcscmp(stream.cStreamName, L"::$DATA") != 0)
            copy_stream(from, to, stream.cStreamName, stopped);
    } while (FindNextStreamW(search, &stream));
    FindClose(search);
}

int flush_and_close(HANDLE file, int error)
{
    if (!error && !FlushFileBuffers(file))
        error = last_windows_error();
    CloseHandle(file);
    return error;
}
