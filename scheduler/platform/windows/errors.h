/* Turning Windows' error numbers into ours. */
#ifndef SCHEDULER_PLATFORM_WINDOWS_ERRORS_H
#define SCHEDULER_PLATFORM_WINDOWS_ERRORS_H

#include <windows.h>

#include <frameloop/error.h>

/* Takes a number from GetLastError or WSAGetLastError. One that has no better code is -EIO. */
int error_from_windows(DWORD number);

static inline int last_windows_error(void)
{
    return error_from_windows(GetLastError());
}

/* What a read or a write gives for an error number. A read gives 0 if the other end has gone. */
int read_failure(DWORD number);
int write_failure(DWORD number);

#endif
