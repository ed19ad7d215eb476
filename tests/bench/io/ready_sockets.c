/* Thousands of sockets become readable at once. */
#include <unistd.h>

#include "loopback.h"

enum {
    SOCKETS = 5000,
    BURSTS = 9
};

static const struct bench_row step_row = {
    .table = IO_TABLE,
    .name = "The longest step when 5,000 sockets are ready at once",
    .unit = "ms",
};

struct run {
    int accepted, heard;
    int64_t last_callback, longest_step; /* in the loop thread's processor time */
};

static void take_byte(floop *loop, const floop_event *event, void *data)
{
    struct run *run = data;
    const int64_t now = bench_thread_cpu_ns();
    if (now - run->last_callback > run->longest_step)
        run->longest_step = now - run->last_callback;
    run->last_callback = now;
    if (++run->heard == SOCKETS)
        floop_stop(loop);
}

static void welcome(floop *loop, const floop_event *event, void *data)
{
    ((struct run *)data)->accepted++;
    floop_on(loop, event->detail.id, "data", take_byte, data);
}

int main(void)
{
    static int peers[SOCKETS];
    double steps[BURSTS];
    struct run run = {0};
    allow_descriptors(2 * SOCKETS + 100);
    floop *loop = create_loop();
    const int port = serve(loop, welcome, &run);
    for (int i = 0; i < SOCKETS; i++) {
        peers[i] = connect_plain(port);
        while (run.accepted <= i)
            floop_run_for(loop, 0);
    }
    for (int burst = 0; burst < BURSTS; burst++) {
        for (int i = 0; i < SOCKETS; i++)
            bench_require(write(peers[i], "x", 1) == 1, "cannot send");
        run = (struct run){.last_callback = bench_thread_cpu_ns()};
        floop_run(loop);
        steps[burst] = (double)run.longest_step / 1e6;
    }
    floop_destroy(loop);
    bench_report(&step_row, BENCH_FRAMELOOP, bench_percentile(steps, BURSTS, 50));
    return 0;
}
