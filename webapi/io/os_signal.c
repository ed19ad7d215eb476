/* The operating system's signals, as tasks. They are counted here: uv_signal_t passes each through
 * one pipe, so a storm of one signal would fill that and lose all others. */
#include <sched.h>
#include <signal.h>

#include <frameloop/os_signal.h>

#include "scheduler/queues/io.h"

struct handler {
    uv_async_t wake;
    struct list link;
    floop *loop;
    floop_id id;
    floop_os_signal_fn *fn;
    void *data;
    int number;
    atomic_size_t caught;
};

/* The process's. A signal handler may take no mutex, so a flag guards these, and a thread blocks
 * every signal while it holds the flag. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct list handlers = {&handlers, &handlers};
static struct {
    size_t handlers;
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
    LIST_FOR_EACH (link, &handlers) {
        struct handler *handler = CONTAINER_OF(link, struct handler, link);
        if (handler->number == number) {
            handler->caught++;
            uv_async_send(&handler->wake);
        }
    }
    unlock(&mask);
    errno = error;
}

static bool subscribe(struct handler *handler)
{
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    const int number = handler->number;
    sigset_t mask;
    lock(&mask);
    const bool is_caught =
        signals[number].handlers > 0 || sigaction(number, &action, &signals[number].before) == 0;
    if (is_caught) {
        signals[number].handlers++;
        list_append(&handlers, &handler->link);
    }
    unlock(&mask);
    return is_caught;
}

static void unsubscribe(struct handler *handler)
{
    const int number = handler->number;
    sigset_t mask;
    lock(&mask);
    if (!list_is_empty(&handler->link) && --signals[number].handlers == 0)
        sigaction(number, &signals[number].before, NULL);
    list_remove(&handler->link);
    unlock(&mask);
}

static void on_wake(uv_async_t *wake)
{
    const struct handler *handler = CONTAINER_OF(wake, struct handler, wake);
    if (handler->caught > 0)
        io_ready(handler->loop, handler->id, PLACE_POLL);
}

static void run_handler(floop *loop, void *self)
{
    struct handler *handler = self;
    if (--handler->caught > 0)
        io_ready(loop, handler->id, PLACE_POLL);
    handler->fn(loop, handler->number, handler->data);
}

static void free_handler(uv_handle_t *wake)
{
    free(CONTAINER_OF(wake, struct handler, wake));
}

static void close_handler(floop *loop, void *self)
{
    (void)loop;
    struct handler *handler = self;
    unsubscribe(handler);
    uv_close((uv_handle_t *)&handler->wake, free_handler);
}

/* Returning from the handler of a fault would only run into it again. */
static bool can_be_a_task(int number)
{
    return number > 0 && number < NSIG && number != SIGSEGV && number != SIGBUS &&
           number != SIGFPE && number != SIGILL;
}

static floop_id refuse(int number, const char *call)
{
    floop_fail(FLOOP_EINVAL, "%s: signal %d cannot be caught and run as a task", call, number);
    return 0;
}

floop_id floop_on_os_signal_named(floop *loop, int number, const char *name, floop_os_signal_fn *fn,
                                  void *data)
{
    static const char call[] = "floop_on_os_signal";
    if (guard_schedule(loop, fn, call))
        return 0;
    if (!can_be_a_task(number))
        return refuse(number, call);
    struct handler *handler = malloc(sizeof *handler);
    if (!handler) {
        fail_no_memory(call);
        return 0;
    }
    const struct io_source task = {FLOOP_KIND_WATCH, name,    run_handler,
                                   close_handler,    handler, data};
    const floop_id id = io_open(loop, &task, call);
    if (!id) {
        free(handler);
        return 0;
    }
    *handler = (struct handler){.loop = loop, .id = id, .fn = fn, .data = data, .number = number};
    list_init(&handler->link);
    uv_async_init(&loop->poller.uv, &handler->wake, on_wake);
    uv_unref((uv_handle_t *)&handler->wake);
    floop_keep_alive(loop, id, false);
    if (subscribe(handler))
        return id;
    floop_cancel(loop, id);
    return refuse(number, call);
}

floop_id(floop_on_os_signal)(floop *loop, int number, floop_os_signal_fn *fn, void *data)
{
    return floop_on_os_signal_named(loop, number, NULL, fn, data);
}
