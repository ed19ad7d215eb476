#include "workload.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "harness.h"

enum {
    WARM_UP_FRAMES = 24,
    MOST_SAMPLES = 8192,
};

struct samples {
    double values[MOST_SAMPLES];
    size_t count;
};

static struct {
    struct setting setting;
    double seconds;
    double origin;
    pthread_t input_thread;
    atomic_bool over;
    long frames; /* negative while warming up */
    long vsyncs;
    double started;
    double presented;
    double task_ms;
    double timer_due;
    struct samples timer_late;
    struct samples input; /* those before `shown_inputs` are latencies, the rest times of arrival */
    size_t shown_inputs;
} run;

static double now_ms(void)
{
    return (double)bench_now_ns() / 1e6;
}

static void sleep_until(double ms)
{
    const int64_t ns = (int64_t)(ms * 1e6);
    const struct timespec until = {.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void add_sample(struct samples *samples, double value)
{
    bench_require(samples->count < MOST_SAMPLES, "too many samples");
    if (run.frames >= 0)
        samples->values[samples->count++] = value;
}

static void *push_input(void *data)
{
    unsigned short random[3] = {0};
    while (!run.over) {
        sleep_until(now_ms() + 20 * erand48(random));
        const Sint32 pushed_us = (Sint32)((now_ms() - run.origin) * 1000);
        SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT, .code = pushed_us}});
    }
    return NULL;
}

void workload_start(const struct setting *setting, double seconds)
{
    run.setting = *setting;
    run.seconds = seconds;
    run.origin = now_ms();
    run.frames = -WARM_UP_FRAMES;
    bench_require(pthread_create(&run.input_thread, NULL, push_input, NULL) == 0,
                  "cannot start a thread");
}

bool workload_is_over(void)
{
    return run.frames > 0 && run.presented - run.started >= run.seconds * 1000;
}

struct figures workload_finish(void)
{
    run.over = true;
    pthread_join(run.input_thread, NULL);
    const double elapsed = run.presented - run.started;
    bench_require(run.timer_late.count > 0 && run.shown_inputs > 0, "no timer or no input ran");
    return (struct figures){
        .frames_percent = 100.0 * (double)run.frames / (double)run.vsyncs,
        .frames_per_second = 1000 * (double)run.frames / elapsed,
        .tasks_percent = 100 * run.task_ms / elapsed,
        .timer_late_p99_ms = bench_percentile(run.timer_late.values, run.timer_late.count, 99),
        .input_to_present_ms = bench_percentile(run.input.values, run.shown_inputs, 50),
    };
}

void workload_draw(void)
{
    bench_spin_ms(run.setting.draw_ms);
    if (run.setting.renderer)
        SDL_RenderClear(run.setting.renderer);
}

void workload_present(void)
{
    const double period = run.setting.period_ms;
    if (run.setting.renderer)
        SDL_RenderPresent(run.setting.renderer);
    else
        sleep_until(ceil(now_ms() / period) * period);

    const double now = now_ms();
    if (++run.frames == 0)
        run.started = now;
    if (run.frames > 0)
        run.vsyncs += lround(fmax(1, (now - run.presented) / period));
    run.presented = now;
    for (; run.shown_inputs < run.input.count; run.shown_inputs++)
        run.input.values[run.shown_inputs] = now - run.input.values[run.shown_inputs];
}

void workload_task(void)
{
    bench_spin_ms(1);
    if (run.frames >= 0)
        run.task_ms += 1;
}

void workload_input(const SDL_Event *event)
{
    if (event->type != SDL_USEREVENT)
        return;
    add_sample(&run.input, run.origin + event->user.code / 1000.0);
}

void workload_timer(void)
{
    bench_require(workload_timer_is_due(), "the timer fired early");
    add_sample(&run.timer_late, now_ms() - run.timer_due);
    run.timer_due = now_ms() + WORKLOAD_TIMER_MS;
}

bool workload_timer_is_due(void)
{
    return now_ms() >= run.timer_due;
}
