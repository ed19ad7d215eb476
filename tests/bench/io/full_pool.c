/* A small file read while user work fills the pool. The work never ends by itself, so a read that
 * waited for it would never finish. */
#include "loopback.h"

enum {
    READS = 100,
    FILE_SIZE = 4096,
    WORK_ITEMS = 64
};

static const struct bench_row idle_row = {
    .table = IO_TABLE,
    .name = "A 4 KiB file read, pool idle",
    .unit = "ms",
};

static const struct bench_row full_row = {
    .table = IO_TABLE,
    .name = "A 4 KiB file read while endless work fills the pool",
    .unit = "ms",
};

static double median_read_ms(floop *loop, const char *path)
{
    double samples[READS];
    for (int i = 0; i < READS; i++) {
        const double start = floop_now(loop);
        floop_promise *read = floop_read_file(loop, path, NULL);
        const floop_result file =
            floop_run_until(floop_race(loop, FLOOP_PROMISES(read, floop_sleep(loop, 5000, NULL))));
        bench_require(file.size == FILE_SIZE, "the read failed, or waited for the work");
        samples[i] = floop_now(loop) - start;
    }
    return bench_percentile(samples, READS, 50);
}

int main(void)
{
    floop *loop = create_loop();
    const char *path = make_file(FILE_SIZE);
    bench_report(&idle_row, BENCH_FRAMELOOP, median_read_ms(loop, path));
    for (int i = 0; i < WORK_ITEMS; i++)
        floop_run_work(loop, spin_until_aborted, NULL, NULL);
    bench_report(&full_row, BENCH_FRAMELOOP, median_read_ms(loop, path));
    floop_destroy(loop);
    return 0;
}
