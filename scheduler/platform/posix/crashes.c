#include "scheduler/platform/crashes.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#include "scheduler/platform/pages.h"

enum {
    HANDLER_STACK_SIZE = 256 * 1024
};

static crash_fn *listener;

/* For a guarded page Linux raises the first, and macOS the second. */
static struct sigaction segv_before, bus_before;

/* The handler needs a stack of its own, since the one that has overflowed has no room. */
static _Thread_local void *handler_stack;

static bool was_sent(const siginfo_t *info)
{
    return info->si_code == SI_USER || info->si_code <= 0;
}

static void pass_on(const struct sigaction *before, int number, siginfo_t *info, void *context)
{
    const bool is_function = before->sa_handler != SIG_DFL && before->sa_handler != SIG_IGN;
    if (!is_function || before->sa_flags & SA_RESETHAND) {
        /* A crash comes again as this handler returns, but a signal that was sent does not. */
        sigaction(number, before, NULL);
        if (was_sent(info))
            (void)raise(number);
    } else if (before->sa_flags & SA_SIGINFO) {
        before->sa_sigaction(number, info, context);
    } else {
        before->sa_handler(number);
    }
}

static void catch_crash(int number, siginfo_t *info, void *context)
{
    const int error = errno;
    if (was_sent(info) || !listener(info->si_addr))
        pass_on(number == SIGSEGV ? &segv_before : &bus_before, number, info, context);
    errno = error;
}

static void give_handler_stack(void)
{
    stack_t present;
    if (sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE))
        return;
    handler_stack = pages_map(HANDLER_STACK_SIZE, PAGES_FOR_STACK);
    if (handler_stack)
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = HANDLER_STACK_SIZE}, NULL);
}

/* The program's handler will run inside ours, so ours blocks the signals that it would. */
static void take_over(int number, struct sigaction *before)
{
    sigaction(number, NULL, before);
    const struct sigaction action = {.sa_sigaction = catch_crash,
                                     .sa_mask = before->sa_mask,
                                     .sa_flags =
                                         SA_SIGINFO | SA_ONSTACK | (before->sa_flags & SA_NODEFER)};
    sigaction(number, &action, NULL);
}

void crashes_watch(crash_fn *fn)
{
    static atomic_flag is_installed = ATOMIC_FLAG_INIT;
    give_handler_stack();
    if (atomic_flag_test_and_set(&is_installed))
        return;
    listener = fn;
    take_over(SIGSEGV, &segv_before);
    take_over(SIGBUS, &bus_before);
}

void crashes_leave_thread(void)
{
    if (!handler_stack)
        return;
    /* The program may have put its own in the place of ours. */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == handler_stack)
        sigaltstack(&(stack_t){.ss_size = HANDLER_STACK_SIZE, .ss_flags = SS_DISABLE}, NULL);
    pages_unmap(handler_stack, HANDLER_STACK_SIZE);
    handler_stack = NULL;
}
