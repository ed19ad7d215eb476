/* Catching signals, with a count for each catcher. uv_signal_t is not used: it passes every signal
 * through one pipe, so a storm of one signal would fill that pipe and lose all the others. */
#include "scheduler/platform/os_signals.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "scheduler/platform/libuv/uv_poller.h"

struct signal_catcher {
    uv_async_t wake;
    struct list link;
    signal_caught_fn *fn;
    void *data;
    int number;
    atomic_size_t caught;
};

/* All loops of the process share these. A signal handler may take no mutex, so a flag guards them,
 * and a thread blocks every signal while it holds the flag. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct list catchers = {&catchers, &catchers};
static struct {
    size_t catchers;
    struct sigaction before;
} signals[NSIG];

static void lock(sigset_t *mask)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, mask);
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
}

static void unlock(const sigset_t *mask)
{
    atomic_flag_clear(&busy);
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

static void catch_signal(int number)
{
    const int error = errno;
    sigset_t mask;
    lock(&mask);
    LIST_FOR_EACH (link, &catchers) {
        struct signal_catcher *catcher = CONTAINER_OF(link, struct signal_catcher, link);
        if (catcher->number == number) {
            catcher->caught++;
            uv_async_send(&catcher->wake);
        }
    }
    unlock(&mask);
    errno = error;
}

static bool subscribe(struct signal_catcher *catcher)
{
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    const int number = catcher->number;
    sigset_t mask;
    lock(&mask);
    const bool is_caught =
        signals[number].catchers > 0 || sigaction(number, &action, &signals[number].before) == 0;
    if (is_caught) {
        signals[number].catchers++;
        list_append(&catchers, &catcher->link);
    }
    unlock(&mask);
    return is_caught;
}

static void unsubscribe(struct signal_catcher *catcher)
{
    const int number = catcher->number;
    sigset_t mask;
    lock(&mask);
    if (!list_is_empty(&catcher->link) && --signals[number].catchers == 0)
        sigaction(number, &signals[number].before, NULL);
    list_remove(&catcher->link);
    unlock(&mask);
}

static void tell_of_signal(uv_async_t *wake)
{
    const struct signal_catcher *catcher = CONTAINER_OF(wake, struct signal_catcher, wake);
    if (catcher->caught > 0)
        catcher->fn(catcher->data);
}

/* Returning from the handler of a fault would only run into the fault again. */
bool signal_can_wait(int number)
{
    return number > 0 && number < NSIG && number != SIGSEGV && number != SIGBUS &&
           number != SIGFPE && number != SIGILL;
}

int signal_catcher_open(struct poller *poller, int number, signal_caught_fn *fn, void *data,
                        struct signal_catcher **opened)
{
    struct signal_catcher *catcher = malloc(sizeof *catcher);
    if (!catcher)
        return -ENOMEM;
    *catcher = (struct signal_catcher){.fn = fn, .data = data, .number = number};
    list_init(&catcher->link);
    uv_async_init(&poller->uv, &catcher->wake, tell_of_signal);
    uv_unref((uv_handle_t *)&catcher->wake);
    if (!subscribe(catcher)) {
        signal_catcher_close(catcher);
        return -EINVAL;
    }
    *opened = catcher;
    return 0;
}

bool signal_catcher_take(struct signal_catcher *catcher)
{
    return --catcher->caught > 0;
}

void signal_catcher_close(struct signal_catcher *catcher)
{
    unsubscribe(catcher);
    uv_close((uv_handle_t *)&catcher->wake, free_handle);
}
