/* frameloop as the guest of a bare poll loop. The host reads standard input, and each digit that it
 * finds starts a countdown. */
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

#include "flags.h"

static const char USAGE[] =
    "usage: floop-poll\n"
    "Type a digit and Enter to count down from it. Ctrl+D ends the input.\n";

static floop_result count_down(floop *loop, void *digit)
{
    const int from = *(const char *)digit - '0';
    for (int left = from; left > 0; left--) {
        printf("%d of %d\n", left, from);
        const floop_result slept = floop_await(floop_sleep(loop, 250, NULL));
        if (slept.error)
            return slept;
    }
    printf("lift-off from %d\n", from);
    return floop_nothing();
}

/* The host's own callback. Returns false at the end of the input. */
static bool on_input(floop *loop)
{
    char key;
    if (read(STDIN_FILENO, &key, 1) != 1)
        return false;
    floop_enter(loop, "on_input");
    if (key >= '0' && key <= '9')
        floop_async(loop, count_down, &key);
    floop_leave(loop);
    return true;
}

static int run_host(floop *loop)
{
    struct pollfd fds[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                           {.fd = floop_fd(loop), .events = POLLIN}};
    if (fds[1].fd < 0)
        return fds[1].fd;

    while (fds[0].fd >= 0 || floop_is_alive(loop)) {
        const double ms = floop_timeout(loop);
        poll(fds, 2, ms < 0 ? -1 : (int)fmin(ceil(ms), INT_MAX));
        if (fds[0].revents && !on_input(loop))
            fds[0].fd = -1;
        const int error = floop_dispatch(loop, 5);
        if (error)
            return error;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--help") != 0) {
        fprintf(stderr, "floop-poll: unrecognized argument '%s'\n%s", argv[1], USAGE);
        return DEMO_EXIT_USAGE;
    }
    if (argc > 1 || isatty(STDIN_FILENO))
        fputs(USAGE, stdout);
    if (argc > 1)
        return EXIT_SUCCESS;

    floop *loop = floop_create(NULL);
    const bool failed = !loop || run_host(loop) < 0;
    if (failed)
        fprintf(stderr, "floop-poll: %s\n", floop_last_error_message());
    floop_destroy(loop);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
