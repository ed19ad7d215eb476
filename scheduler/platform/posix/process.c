#include "scheduler/platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "scheduler/platform/posix/system_calls.h"

/* This many are enough for libuv to open a loop, or for the C library to look up a name. */
enum {
    FEW_DESCRIPTORS = 8
};

void thread_yield(void)
{
    sched_yield();
}

int process_id(void)
{
    return getpid();
}

void process_guard_forks(void (*before)(void), void (*after)(void))
{
    pthread_atfork(before, after, after);
}

int process_check_free_descriptors(void)
{
    int probes[FEW_DESCRIPTORS];
    size_t made = 0;
    while (made < FEW_DESCRIPTORS && (probes[made] = open("/", open_to_search | O_CLOEXEC)) >= 0)
        made++;
    const int error = made < FEW_DESCRIPTORS ? -errno : 0;
    while (made > 0)
        close(probes[--made]);
    return error;
}
