#include "webapi/sdl/linux/arrivals.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "webapi/sdl/wake.h"

enum {
    /* The signal goes only to our thread, which blocks it, so no handler of the program's runs.
     * This one is ignored by default, where SIGIO would end the process. */
    ARRIVAL_SIGNAL = SIGURG,
    GRACE_MS = 2, /* how long the loop has to pump by itself */
    NANOS_PER_MS = 1000000,
};

static int socket_fd = -1;
static bool signals_are_on;
static pthread_t thread;
static pid_t thread_id;
static atomic_bool stopping;

/* The thread numbers the signals. `pumped` is the last whose input has certainly reached SDL. */
static atomic_uint signalled, pumped;

static void *await_arrivals(void *started)
{
    thread_id = (pid_t)syscall(SYS_gettid);
    sem_post(started);
    sigset_t arrival;
    sigemptyset(&arrival);
    sigaddset(&arrival, ARRIVAL_SIGNAL);
    int number;
    while (sigwait(&arrival, &number) == 0 && !stopping) {
        const unsigned latest = ++signalled;
        nanosleep(&(struct timespec){.tv_nsec = (long)GRACE_MS * NANOS_PER_MS}, NULL);
        if (pumped != latest)
            wake_loop();
    }
    return NULL;
}

/* The thread inherits a full mask, so that it handles none of the program's signals. */
static bool start_thread(void)
{
    sem_t started;
    sem_init(&started, 0, 0);
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    stopping = false;
    const bool is_running = pthread_create(&thread, NULL, await_arrivals, &started) == 0;
    while (is_running && sem_wait(&started) < 0)
        continue;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    sem_destroy(&started);
    return is_running;
}

static void ask_for_signals(bool wanted)
{
    if (wanted != signals_are_on && ioctl(socket_fd, FIOASYNC, &(int){wanted}) == 0)
        signals_are_on = wanted;
}

void arrivals_start(int fd)
{
    const int flags = fcntl(fd, F_GETFL);
    if (flags < 0 || flags & O_ASYNC || !start_thread())
        return;
    socket_fd = fd;
    if (fcntl(fd, F_SETSIG, ARRIVAL_SIGNAL) < 0 ||
        fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){.type = F_OWNER_TID, .pid = thread_id}) < 0)
        arrivals_stop();
}

void arrivals_stop(void)
{
    if (socket_fd < 0)
        return;
    ask_for_signals(false);
    fcntl(socket_fd, F_SETOWN, 0);
    fcntl(socket_fd, F_SETSIG, 0);
    socket_fd = -1;
    stopping = true;
    pthread_kill(thread, ARRIVAL_SIGNAL);
    pthread_join(thread, NULL);
}

bool arrivals_are_heard(void)
{
    return socket_fd >= 0;
}

/* While another thread waits in XCB, a pump leaves the socket to that thread, and sees only what it
 * has read so far. So a pump is sure to see everything only if the socket is empty before it. */
double arrivals_before_pump(bool may_sleep)
{
    if (socket_fd < 0)
        return INFINITY;
    /* Otherwise the server's answers to a frame's drawing would wake the loop once more. */
    ask_for_signals(may_sleep);
    const unsigned latest = signalled;
    int unread;
    if (ioctl(socket_fd, FIONREAD, &unread) == 0 && unread > 0)
        return GRACE_MS;
    pumped = latest;
    return INFINITY;
}
