/* Only sockets can be watched here, and libuv watches them all. */
#include "scheduler/platform/descriptor_watch.h"
#include "scheduler/platform/libuv/system.h"
#include "scheduler/platform/windows/channel.h"

/* An aborted look-up's thread and the console's handler can outlive every loop, so FreeLibrary
 * must leave their code mapped. */
int system_prepare_for_libuv(void)
{
    static const wchar_t in_this_module;
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &in_this_module, &module);
    return 0;
}

int descriptor_check(floop_descriptor fd)
{
    DWORD flags = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle
    return fd != INVALID_SOCKET && GetHandleInformation((HANDLE)fd, &flags) ? 0 : -EBADF;
}

int descriptor_borrow(floop_descriptor fd)
{
    return is_socket(fd) ? 0 : -ENOTSUP;
}

void descriptor_give_back(floop_descriptor fd)
{
    (void)fd;
}

/* libuv asks the kernel again as soon as it has told us, which is before the watch's task reads. */
unsigned system_confirm_events(floop_descriptor fd, unsigned events)
{
    fd_set readable = {1, {fd}};
    fd_set writable = readable;
    fd_set unconnected = readable;
    if (select(0, &readable, &writable, &unconnected, &(struct timeval){0}) < 0 ||
        unconnected.fd_count > 0)
        return events;
    return events & ((readable.fd_count ? DESCRIPTOR_READABLE : 0U) |
                     (writable.fd_count ? DESCRIPTOR_WRITABLE : 0U));
}
