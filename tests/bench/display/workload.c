#include "workload.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "harness.h"

enum {
    WARM_UP_FRAMES = 64,
    MOST_SAMPLES = 8192,
};

struct samples {
    double values[MOST_SAMPLES];
    size_t count;
};

static struct {
    struct screen screen;
    struct drawing drawing;
    double seconds;
    double origin;
    pthread_t input_thread;
    atomic_bool over;
    size_t frames;
    double presented[MOST_FRAMES];
    size_t inputs_by[MOST_FRAMES]; /* how many inputs each frame had heard of */
    double task_ms;
    double timer_due;
    struct samples timer_late;
    struct samples input; /* times of arrival */
} run;

static bool is_warm(void)
{
    return run.frames > WARM_UP_FRAMES;
}

static double measured_ms(void)
{
    return is_warm() ? run.presented[run.frames - 1] - run.presented[WARM_UP_FRAMES] : 0;
}

static void add_sample(struct samples *samples, double value)
{
    bench_require(samples->count < MOST_SAMPLES, "too many samples");
    if (is_warm())
        samples->values[samples->count++] = value;
}

static void *push_input(void *data)
{
    unsigned short random[3] = {0};
    while (!run.over) {
        screen_sleep_until(screen_now() + 10 * erand48(random));
        const Sint32 pushed_us = (Sint32)((screen_now() - run.origin) * 1000);
        SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT, .code = pushed_us}});
    }
    return NULL;
}

void workload_start(const struct screen *screen, struct drawing drawing, double seconds)
{
    run.screen = *screen;
    run.drawing = drawing;
    run.seconds = seconds;
    run.origin = screen_now();
    bench_require(pthread_create(&run.input_thread, NULL, push_input, NULL) == 0,
                  "cannot start a thread");
}

bool workload_is_over(void)
{
    return measured_ms() >= run.seconds * 1000;
}

/* Of two frames for one vsync, only one counts as made. */
static void judge_frames(struct figures *figures)
{
    long made = 0;
    long vsyncs = 0;
    size_t inputs = 0;
    double previous = NAN;
    for (size_t frame = WARM_UP_FRAMES; frame < run.frames; frame++) {
        const double shown = run.screen.shown_at(frame, run.presented[frame]);
        if (isnan(shown))
            continue;
        if (shown > previous) {
            made++;
            vsyncs += lround(fmax(1, (shown - previous) / run.screen.period_ms));
        }
        previous = shown;
        for (; inputs < run.inputs_by[frame]; inputs++)
            run.input.values[inputs] = shown - run.input.values[inputs];
    }
    bench_require(made > 0 && inputs > 0, "no frame or no input was shown");
    figures->frames_percent = 100.0 * (double)made / (double)vsyncs;
    figures->input_to_screen_ms = bench_percentile(run.input.values, inputs, 50);
}

struct figures workload_finish(void)
{
    run.over = true;
    pthread_join(run.input_thread, NULL);
    bench_require(run.timer_late.count > 0, "no timer ran");
    struct figures figures = {
        .frames_per_second = 1000 * (double)(run.frames - 1 - WARM_UP_FRAMES) / measured_ms(),
        .tasks_percent = 100 * run.task_ms / measured_ms(),
        .timer_late_p99_ms = bench_percentile(run.timer_late.values, run.timer_late.count, 99),
    };
    judge_frames(&figures);
    return figures;
}

void workload_draw(void)
{
    bench_spin_ms(bench_random(10) == 0 ? run.drawing.slow_ms : run.drawing.usual_ms);
    if (run.screen.renderer)
        SDL_RenderClear(run.screen.renderer);
}

static void present_with_sdl(SDL_Renderer *renderer)
{
    static void (*sdl_present)(SDL_Renderer *);
    if (!sdl_present)
        sdl_present = (void (*)(SDL_Renderer *))dlsym(RTLD_NEXT, "SDL_RenderPresent");
    sdl_present(renderer);
}

/* This stands in for SDL's function, so that frameloop is timed as programs attach it. */
__attribute__((visibility("default"))) void SDL_RenderPresent(SDL_Renderer *renderer)
{
    if (run.screen.renderer)
        workload_present();
    else
        present_with_sdl(renderer);
}

void workload_present(void)
{
    bench_require(run.frames < MOST_FRAMES, "too many frames");
    if (run.screen.before_present)
        run.screen.before_present(run.frames);
    if (run.screen.renderer)
        present_with_sdl(run.screen.renderer);
    if (run.screen.after_present)
        run.screen.after_present();
    run.inputs_by[run.frames] = run.input.count;
    run.presented[run.frames++] = screen_now();
}

void workload_task(void)
{
    bench_spin_ms(WORKLOAD_TASK_MS);
    if (is_warm() && !workload_is_over())
        run.task_ms += WORKLOAD_TASK_MS;
}

void workload_input(const SDL_Event *event)
{
    if (event->type == SDL_USEREVENT)
        add_sample(&run.input, run.origin + event->user.code / 1000.0);
}

void workload_timer(void)
{
    bench_require(workload_timer_is_due(), "the timer fired early");
    add_sample(&run.timer_late, screen_now() - run.timer_due);
    run.timer_due = screen_now() + WORKLOAD_TIMER_MS;
}

bool workload_timer_is_due(void)
{
    return screen_now() >= run.timer_due;
}
