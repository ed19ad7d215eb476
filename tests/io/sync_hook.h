/* Changing the disk in the middle of a save or a copy. This replaces two calls of the C library, so
 * only one file of a program may include it. */
#ifndef TESTS_IO_SYNC_HOOK_H
#define TESTS_IO_SYNC_HOOK_H

#include <stdatomic.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* This runs once, on the pool's thread, when the next save or copy first syncs a file. */
static void (*_Atomic at_sync)(void);

static atomic_int file_system_syncs;

static int sync_after_hook(long call, int fd)
{
    void (*const hook)(void) = atomic_exchange(&at_sync, NULL);
    if (hook)
        hook();
    return (int)syscall(call, fd);
}

int fsync(int fd)
{
    return sync_after_hook(SYS_fsync, fd);
}

int syncfs(int fd)
{
    file_system_syncs++;
    return sync_after_hook(SYS_syncfs, fd);
}

#endif
