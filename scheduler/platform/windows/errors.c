/* libuv knows what Windows' numbers mean, but has codes of its own for them. */
#include "scheduler/platform/windows/errors.h"

#include "scheduler/platform/libuv/system.h"

enum {
    OVER_DISK_QUOTA = 1295 /* ERROR_DISK_QUOTA_EXCEEDED, which MinGW 10 lacks */
};

int error_from_libuv(int code)
{
#define SAME(name)         \
    {                      \
        UV_##name, -(name) \
    }
    static const struct {
        int libuv;
        int ours;
    } codes[] = {SAME(E2BIG),           SAME(EACCES),          SAME(EADDRINUSE),
                 SAME(EADDRNOTAVAIL),   SAME(EAFNOSUPPORT),    SAME(EAGAIN),
                 SAME(EALREADY),        SAME(EBADF),           SAME(EBUSY),
                 SAME(ECANCELED),       SAME(ECONNABORTED),    SAME(ECONNREFUSED),
                 SAME(ECONNRESET),      SAME(EDESTADDRREQ),    SAME(EEXIST),
                 SAME(EFAULT),          SAME(EFBIG),           SAME(EHOSTUNREACH),
                 SAME(EINTR),           SAME(EINVAL),          SAME(EIO),
                 SAME(EISCONN),         SAME(EISDIR),          SAME(ELOOP),
                 SAME(EMFILE),          SAME(EMSGSIZE),        SAME(ENAMETOOLONG),
                 SAME(ENETDOWN),        SAME(ENETUNREACH),     SAME(ENFILE),
                 SAME(ENOBUFS),         SAME(ENODEV),          SAME(ENOENT),
                 SAME(ENOMEM),          SAME(ENOPROTOOPT),     SAME(ENOSPC),
                 SAME(ENOSYS),          SAME(ENOTCONN),        SAME(ENOTDIR),
                 SAME(ENOTEMPTY),       SAME(ENOTSOCK),        SAME(ENOTSUP),
                 SAME(EOVERFLOW),       SAME(EPERM),           SAME(EPIPE),
                 SAME(EPROTO),          SAME(EPROTONOSUPPORT), SAME(EPROTOTYPE),
                 SAME(ERANGE),          SAME(EROFS),           SAME(ESPIPE),
                 SAME(ESRCH),           SAME(ETIMEDOUT),       SAME(ETXTBSY),
                 SAME(EXDEV),           SAME(ENXIO),           SAME(EMLINK),
                 SAME(ENOTTY),          SAME(EILSEQ),          {UV_ESHUTDOWN, -EPIPE},
                 {UV_ECHARSET, -EILSEQ}};
#undef SAME
    for (size_t i = 0; code < 0 && i < sizeof codes / sizeof codes[0]; i++) {
        if (codes[i].libuv == code)
            return codes[i].ours;
    }
    return code;
}

int error_from_windows(DWORD number)
{
    switch (number) {
    case ERROR_ACCESS_DENIED:
        return -EACCES;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return -EPIPE;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH:
        return -ENOEXEC;
    case ERROR_COMMITMENT_LIMIT:
    case ERROR_NO_SYSTEM_RESOURCES:
        return -ENOMEM;
    case OVER_DISK_QUOTA:
        return FLOOP_EDQUOT;
    case ERROR_HANDLE_DISK_FULL:
        return -ENOSPC;
    case ERROR_FILE_TOO_LARGE:
        return -EFBIG;
    case WSAENETDOWN:
        return -ENETDOWN;
    case WSAENETRESET:
        return -ECONNRESET;
    default:
        break;
    }
    const int code = uv_translate_sys_error((int)number);
    return code >= 0 || code == UV_UNKNOWN ? -EIO : error_from_libuv(code);
}

int read_failure(DWORD number)
{
    const bool is_end = number == ERROR_BROKEN_PIPE || number == ERROR_PIPE_NOT_CONNECTED ||
                        number == ERROR_HANDLE_EOF;
    return is_end ? 0 : error_from_windows(number);
}

int write_failure(DWORD number)
{
    return number == ERROR_PIPE_NOT_CONNECTED ? -EPIPE : error_from_windows(number);
}
