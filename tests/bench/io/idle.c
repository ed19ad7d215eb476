/* What idle connections cost. A child process holds the other ends, and each has spoken once. */
#include <sys/wait.h>
#include <unistd.h>

#include "loopback.h"

enum {
    CONNECTIONS = 10000,
    IDLE_MS = 1000
};

static const struct bench_row memory_row = {
    .table = IO_TABLE,
    .name = "Memory for each of 10,000 idle connections",
    .unit = "bytes",
};

static const struct bench_row wakeups_row = {
    .table = IO_TABLE,
    .name = "Wake-ups in 1 s with 10,000 idle connections",
    .unit = "wake-ups",
};

static void hear_greeting(floop *loop, const floop_event *event, void *data)
{
    int *greetings = data;
    if (++*greetings == CONNECTIONS)
        floop_stop(loop);
}

static void hear_close(floop *loop, const floop_event *event, void *data)
{
    bench_fail("a connection closed");
}

static void welcome(floop *loop, const floop_event *event, void *data)
{
    bench_require(floop_on(loop, event->detail.id, "data", hear_greeting, data) &&
                      floop_on(loop, event->detail.id, "close", hear_close, NULL),
                  "%s", floop_last_error_message());
}

/* Reads the port from `orders`, and holds the connections until that pipe closes. */
static _Noreturn void be_the_peers(int orders)
{
    int port;
    if (read(orders, &port, sizeof port) != sizeof port)
        _exit(1);
    for (int i = 0; i < CONNECTIONS; i++)
        bench_require(write(connect_plain(port), "!", 1) == 1, "cannot greet");
    _exit(read(orders, &port, 1) != 0);
}

int main(void)
{
    int orders[2];
    allow_descriptors(CONNECTIONS);
    bench_require(pipe(orders) == 0, "no pipe");
    const pid_t peers = fork();
    if (peers == 0) {
        close(orders[1]);
        be_the_peers(orders[0]);
    }

    int greetings = 0;
    floop *loop = create_loop();
    const int port = serve(loop, welcome, &greetings);
    const int64_t empty = bench_resident_bytes();
    bench_require(write(orders[1], &port, sizeof port) == sizeof port, "the peers are gone");
    floop_run_for(loop, 30000);
    bench_require(greetings == CONNECTIONS, "only %d connections spoke", greetings);
    bench_report(&memory_row, BENCH_FRAMELOOP,
                 (double)(bench_resident_bytes() - empty) / CONNECTIONS);

    const int64_t before = bench_process_wakeups();
    floop_run_for(loop, IDLE_MS);
    const int64_t wakeups = bench_process_wakeups() - before;
    bench_require(wakeups > 0, "the loop never slept");
    /* One wake-up ends the run. */
    bench_report(&wakeups_row, BENCH_FRAMELOOP, (double)(wakeups - 1));

    floop_destroy(loop);
    close(orders[1]);
    waitpid(peers, NULL, 0);
    return 0;
}
