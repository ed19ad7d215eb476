#include "scheduler/platform/posix/waiting.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/select.h>

#include "scheduler/platform/posix/failures.h"

/* The C library takes the program's thread-local variables out of this too. If they do not fit,
 * the waiter gets a stack of the usual size. */
enum {
    WAITER_STACK_SIZE = 1 << 20
};

static int select_descriptors(struct pollfd *watched, nfds_t count, int wait_ms)
{
    fd_set readable;
    fd_set writable;
    FD_ZERO(&readable);
    FD_ZERO(&writable);
    for (nfds_t i = 0; i < count; i++) {
        if (watched[i].fd < 0 || watched[i].fd >= FD_SETSIZE)
            return -1;
        FD_SET(watched[i].fd, watched[i].events & POLLIN ? &readable : &writable);
    }
    struct timeval wait = {.tv_sec = wait_ms / 1000, .tv_usec = (suseconds_t)wait_ms % 1000 * 1000};
    const int ready = select(FD_SETSIZE, &readable, &writable, NULL, wait_ms < 0 ? NULL : &wait);
    for (nfds_t i = 0; ready >= 0 && i < count; i++)
        watched[i].revents = (short)((FD_ISSET(watched[i].fd, &readable) ? POLLIN : 0) |
                                     (FD_ISSET(watched[i].fd, &writable) ? POLLOUT : 0));
    return ready;
}

int poll_descriptors(struct pollfd *watched, nfds_t count, int wait_ms)
{
    const int ready = poll(watched, count, wait_ms);
    /* macOS says POLLNVAL of a device that is open. */
    bool is_refused = false;
    for (nfds_t i = 0; ready > 0 && i < count; i++)
        is_refused |= (watched[i].revents & POLLNVAL) != 0;
    const int selected = is_refused ? select_descriptors(watched, count, wait_ms) : -1;
    return selected < 0 ? ready : selected;
}

int descriptor_events(int fd, short events, int wait_ms)
{
    struct pollfd state = {.fd = fd, .events = events};
    /* A wait that began again after each of a profiler's signals would never end. */
    const int ready =
        wait_ms ? poll_descriptors(&state, 1, wait_ms) : RETRYING(poll_descriptors(&state, 1, 0));
    return ready > 0 ? state.revents : 0;
}

int start_waiter(pthread_t *thread, void *(*fn)(void *data), void *data)
{
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return -error;
    pthread_attr_setstacksize(&attributes, WAITER_STACK_SIZE);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    error = pthread_create(thread, &attributes, fn, data);
    if (error == EINVAL)
        error = pthread_create(thread, NULL, fn, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return -error;
}
