/* What a trace adds to a task, while it is on and after it has stopped. */
#include <stdio.h>
#include <sys/stat.h>

#include "ours.h"

enum {
    COUNT = 250000
};

static void on_link(floop *loop, void *counter)
{
    size_t *done = counter;
    if (++*done < COUNT)
        require_ok(floop_post_task(loop, on_link, NULL, done));
}

static void measure_chain(floop *loop, const char *name)
{
    const struct bench_row row = {.table = "Tracing", .name = name, .unit = "ns"};
    size_t done = 0;
    const int64_t began = bench_now_ns();
    require_ok(floop_post_task(loop, on_link, NULL, &done) && floop_run(loop) == 0);
    require_ok(floop_trace_stop(loop) == 0);
    const int64_t elapsed = bench_now_ns() - began;
    bench_require(done == COUNT, "%zu of %d tasks ran", done, COUNT);
    bench_report(&row, BENCH_FRAMELOOP, (double)elapsed / COUNT);
}

int main(void)
{
    /* A file with no name is gone however the benchmark ends. */
    FILE *file = tmpfile();
    bench_require(file, "cannot make a temporary file");
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));

    floop *loop = open_loop();
    measure_chain(loop, "A task, before any trace");
    require_ok(floop_trace_start(loop, path) == 0);
    measure_chain(loop, "A task, while tracing to a file");
    measure_chain(loop, "A task, after the trace has stopped");

    struct stat trace;
    bench_require(stat(path, &trace) == 0 && trace.st_size > COUNT, "the tasks were not traced");
    fclose(file);
    return floop_destroy(loop);
}
