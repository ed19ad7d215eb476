/* How late a 5 ms timer is on an idle loop with a window, by turns with a bare timerfd. */
#include <sys/timerfd.h>
#include <unistd.h>

#include <frameloop/sdl.h>

#include "harness.h"

enum {
    COUNT = 200,
    DELAY_NS = 5000000,
};

static void note_time(floop *loop, void *fired)
{
    *(int64_t *)fired = bench_now_ns();
}

static double late_us(int64_t set, int64_t fired)
{
    bench_require(fired >= set + DELAY_NS, "a timer fired early");
    return (double)(fired - set - DELAY_NS) / 1e3;
}

static double time_timeout(floop *loop)
{
    int64_t fired = 0;
    const int64_t set = bench_now_ns();
    floop_set_timeout(loop, note_time, DELAY_NS / 1e6, &fired);
    floop_run(loop);
    return late_us(set, fired);
}

static double time_timerfd(int fd)
{
    uint64_t beats;
    const int64_t set = bench_now_ns();
    timerfd_settime(fd, 0, &(struct itimerspec){.it_value.tv_nsec = DELAY_NS}, NULL);
    bench_require(read(fd, &beats, sizeof beats) == sizeof beats, "cannot read the timerfd");
    return late_us(set, bench_now_ns());
}

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("timer", 0, 0, 320, 200, 0);
    bench_require(window, "%s", SDL_GetError());
    floop *loop = floop_create(NULL);
    bench_require(floop_sdl_attach(loop, &(floop_sdl_options){.window = window}), "%s",
                  floop_last_error_message());
    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);

    double ours[COUNT];
    double bare[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ours[i] = time_timeout(loop);
        bare[i] = time_timerfd(fd);
    }
    const struct bench_row row = {
        "Waiting", "A 5 ms timer on an idle loop, never early: median lateness", "µs", false};
    bench_report(&row, BENCH_FRAMELOOP, bench_percentile(ours, COUNT, 50));
    bench_report(&row, "bare timerfd", bench_percentile(bare, COUNT, 50));
    floop_destroy(loop);
    SDL_Quit();
    return 0;
}
