#include "scheduler/platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "scheduler/base/hints.h"

/* This many are enough for libuv to open a loop, or for the C library to look up a name. */
enum {
    FEW_DESCRIPTORS = 8
};

INLINE_ACROSS_FILES void *thread_identity(void)
{
    return __builtin_thread_pointer();
}

void thread_yield(void)
{
    sched_yield();
}

int process_id(void)
{
    return getpid();
}

const char *process_getenv(const char *name)
{
    return secure_getenv(name);
}

int process_check_free_descriptors(void)
{
    int probes[FEW_DESCRIPTORS];
    size_t made = 0;
    while (made < FEW_DESCRIPTORS && (probes[made] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        made++;
    const int error = made < FEW_DESCRIPTORS ? -errno : 0;
    while (made > 0)
        close(probes[--made]);
    return error;
}
