/* Finding out what a handle from elsewhere is, and making the right kind of channel of it. */
#include "scheduler/platform/windows/streams/kinds.h"

#include <winioctl.h>
#include <winternl.h>

#include "scheduler/platform/windows/errors.h"
#include "scheduler/platform/windows/streams/standard_handles.h"

static unsigned directions_of(HANDLE handle)
{
    PUBLIC_OBJECT_BASIC_INFORMATION basics = {0};
    NtQueryObject(handle, ObjectBasicInformation, &basics, sizeof basics, NULL);
    return (basics.GrantedAccess & FILE_READ_DATA ? CHANNEL_READABLE : 0U) |
           (basics.GrantedAccess & (FILE_WRITE_DATA | FILE_APPEND_DATA) ? CHANNEL_WRITABLE : 0U);
}

static bool is_overlapped(HANDLE handle)
{
    IO_STATUS_BLOCK status;
    FILE_MODE_INFORMATION mode = {0};
    return NT_SUCCESS(
               NtQueryInformationFile(handle, &status, &mode, sizeof mode, FileModeInformation)) &&
           !(mode.Mode & (FILE_SYNCHRONOUS_IO_ALERT | FILE_SYNCHRONOUS_IO_NONALERT));
}

static bool is_directory(HANDLE handle)
{
    FILE_STANDARD_INFO info = {0};
    return GetFileInformationByHandleEx(handle, FileStandardInfo, &info, sizeof info) &&
           info.Directory;
}

/* A console's handle goes one way, whatever it was opened for. */
static int open_device(struct poller *poller, HANDLE handle, unsigned directions,
                       struct channel **opened)
{
    IO_STATUS_BLOCK status;
    FILE_FS_DEVICE_INFORMATION device = {0};
    DWORD count = 0;
    NtQueryVolumeInformationFile(handle, &status, &device, sizeof device, FileFsDeviceInformation);
    if (device.DeviceType == FILE_DEVICE_NULL)
        return file_channel_open(poller, handle, directions, is_overlapped(handle), opened);
    if (device.DeviceType != FILE_DEVICE_CONSOLE)
        return -ENOTSUP;
    if (GetNumberOfConsoleInputEvents(handle, &count))
        return directions & CHANNEL_READABLE ? console_input_open(poller, handle, opened) : -EBADF;
    return directions & CHANNEL_WRITABLE ? console_output_open(poller, handle, opened) : -EBADF;
}

/* Even asking about a shared pipe's mode would wait for whoever is blocked on it. */
static int open_handle(struct poller *poller, HANDLE handle, unsigned directions, bool is_shared,
                       struct channel **opened)
{
    if (!directions)
        return -EBADF;
    switch (GetFileType(handle)) {
    case FILE_TYPE_PIPE:
        return !is_shared && is_overlapped(handle)
                   ? overlapped_pipe_open(poller, handle, directions, opened)
                   : blocking_pipe_open(poller, handle, directions, opened);
    case FILE_TYPE_CHAR:
        return open_device(poller, handle, directions, opened);
    case FILE_TYPE_DISK:
        return is_directory(handle)
                   ? -EISDIR
                   : file_channel_open(poller, handle, directions, is_overlapped(handle), opened);
    default:
        return -EBADF;
    }
}

int channel_adopt(struct poller *poller, floop_descriptor fd, struct channel **opened)
{
    HANDLE handle = (HANDLE)fd; // NOLINT(performance-no-int-to-ptr)
    DWORD flags = 0;
    if (handle == INVALID_HANDLE_VALUE || !GetHandleInformation(handle, &flags))
        return -EBADF;
    for (enum standard_stream which = 0; which < STANDARD_STREAMS; which++) {
        if (handle == standard_handle(which))
            return -EINVAL;
    }
    const int error = is_socket(fd)
                          ? socket_channel_open(poller, fd, opened)
                          : open_handle(poller, handle, directions_of(handle), false, opened);
    if (!error)
        SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
    return error;
}

int channel_open_standard(struct poller *poller, enum standard_stream which,
                          struct channel **opened)
{
    const unsigned direction = which == STANDARD_INPUT ? CHANNEL_READABLE : CHANNEL_WRITABLE;
    HANDLE original = standard_handle(which);
    if (!original)
        return -EBADF;
    HANDLE copy = copy_handle(original, false);
    if (!copy)
        return last_windows_error();
    const int error = open_handle(poller, copy, directions_of(copy) & direction, true, opened);
    if (error)
        CloseHandle(copy);
    return error;
}
