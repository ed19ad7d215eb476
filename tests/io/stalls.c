#include "stalls.h"

#include <dlfcn.h>
#include <limits.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <uv.h>

atomic_bool stalling;
atomic_int stalled;
atomic_int questions;
atomic_int threads_to_spare = INT_MAX;
atomic_int live_threads;

static void stall(void)
{
    stalled++;
    while (stalling)
        usleep(2000);
    stalled--;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **answers)
{
    questions++;
    if (strcmp(name, "slow.test") == 0)
        stall();
    return EAI_NONAME;
}

/* The sticky bit marks a file as slow. */
const char *make_slow_file(void)
{
    const char *path = make_file("slow", "late");
    assert_int_equal(chmod(path, S_ISVTX | S_IRUSR), 0);
    return path;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): as above
ssize_t read(int fd, void *bytes, size_t size)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && (status.st_mode & S_ISVTX))
        stall();
    return syscall(SYS_read, fd, bytes, size);
}

struct start {
    uv_thread_cb entry;
    void *arg;
};

static void run_counted(void *data)
{
    const struct start start = *(struct start *)data;
    free(data);
    start.entry(start.arg);
    live_threads--;
}

int uv_thread_create_ex(uv_thread_t *tid, const uv_thread_options_t *params, uv_thread_cb entry,
                        void *arg)
{
    struct start *start = threads_to_spare > 0 ? malloc(sizeof *start) : NULL;
    if (!start)
        return UV_EAGAIN;
    *start = (struct start){entry, arg};
    threads_to_spare--;
    live_threads++;
    __typeof__(uv_thread_create_ex) *create = dlsym(RTLD_NEXT, __func__);
    return create(tid, params, run_counted, start);
}

void pause_briefly(int pauses_so_far)
{
    assert_true(pauses_so_far < 30000);
    usleep(1000);
}
