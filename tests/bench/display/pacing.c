/* One loop on the pacing workload, on a real vsync or a simulated one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <frameloop/sdl.h>

#include "harness.h"
#include "workload.h"

/* What a programmer might settle on, after trying it at 60 Hz with 2 ms of drawing. */
static const double TUNED_BUDGET_MS = 12;

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    if (workload_is_over()) {
        floop_stop(loop);
        return;
    }
    workload_draw();
    floop_request_animation_frame(loop, draw, NULL);
}

static void present(floop *loop, SDL_Window *window, bool paces, void *data)
{
    workload_present();
}

static void task(floop *loop, void *data)
{
    workload_task();
    floop_post_task(loop, task, NULL, NULL);
}

static void timer(floop *loop, void *data)
{
    workload_timer();
    floop_set_timeout(loop, timer, WORKLOAD_TIMER_MS, NULL);
}

static void input(floop *loop, const SDL_Event *event, void *data)
{
    workload_input(event);
}

static void run_frameloop(const struct setting *setting, double claimed_hz)
{
    floop *loop = floop_create(&(floop_options){.frame_hz = claimed_hz});
    floop_sdl *sdl = floop_sdl_attach(
        loop, &(floop_sdl_options){.renderer = setting->renderer, .present = present});
    bench_require(floop_sdl_listen(sdl, SDL_USEREVENT, input, NULL), "%s",
                  floop_last_error_message());
    floop_request_animation_frame(loop, draw, NULL);
    floop_post_task(loop, task, NULL, NULL);
    timer(loop, NULL);
    floop_run(loop);
    floop_destroy(loop);
}

/* Poll, work, draw, present. It runs tasks until the budget is spent, and at least one. */
static void run_usual_loop(double budget_ms)
{
    while (!workload_is_over()) {
        const int64_t start = bench_now_ns();
        SDL_Event event;
        while (SDL_PollEvent(&event))
            workload_input(&event);
        do {
            if (workload_timer_is_due())
                workload_timer();
            workload_task();
        } while ((double)(bench_now_ns() - start) / 1e6 < budget_ms);
        workload_draw();
        workload_present();
    }
}

/* The period is measured with bare presents, as the display may not keep its claimed rate. */
static struct setting open_real_display(void)
{
    struct setting setting = {
        .renderer = SDL_CreateRenderer(SDL_CreateWindow("pacing", 0, 0, 320, 200, 0), -1,
                                       SDL_RENDERER_PRESENTVSYNC),
    };
    bench_require(setting.renderer, "%s", SDL_GetError());
    double intervals[30];
    for (size_t i = 0; i < SDL_arraysize(intervals); i++) {
        const int64_t start = bench_now_ns();
        SDL_PumpEvents();
        SDL_RenderClear(setting.renderer);
        SDL_RenderPresent(setting.renderer);
        intervals[i] = (double)(bench_now_ns() - start) / 1e6;
    }
    setting.period_ms = bench_percentile(intervals, SDL_arraysize(intervals), 50);
    return setting;
}

struct targets {
    double frames;
    double tasks;
    double timer;
};

static struct targets targets_for(double hz, double draw_ms)
{
    if (hz == 0)
        return (struct targets){.frames = 99, .tasks = 75, .timer = 4};
    return hz == 144 && draw_ms == 2 ? (struct targets){.frames = 98, .tasks = 40}
                                     : (struct targets){0};
}

static void report(const char *subject, double hz, double draw_ms, const struct figures *figures)
{
    const struct targets targets = targets_for(hz, draw_ms);
    const struct {
        const char *name;
        const char *unit;
        bool higher_is_better;
        double target;
        double value;
    } rows[] = {
        {"the display's frames made", "%", true, targets.frames, figures->frames_percent},
        {"time given to tasks", "%", true, targets.tasks, figures->tasks_percent},
        {"5 ms timer late, p99", "ms", false, targets.timer, figures->timer_late_p99_ms},
        {"input to present, median", "ms", false, 0, figures->input_to_present_ms},
        {"frames a second", "Hz", true, 0, figures->frames_per_second},
    };
    /* On a simulated display the last row says the same as the first. */
    for (size_t i = 0; i < SDL_arraysize(rows) - (hz > 0); i++) {
        char name[100];
        const int length = hz > 0 ? snprintf(name, sizeof name, "%g Hz, ", hz) : 0;
        snprintf(name + length, sizeof name - (size_t)length, "%g ms of drawing: %s", draw_ms,
                 rows[i].name);
        const struct bench_row row = {
            .table = hz > 0 ? "Pacing on simulated displays" : "Pacing on a real vsync",
            .name = name,
            .unit = rows[i].unit,
            .higher_is_better = rows[i].higher_is_better,
            .goal = rows[i].target > 0 ? BENCH_BOUND : BENCH_SHOWN,
            .target = rows[i].target,
        };
        bench_report(&row, subject, rows[i].value);
    }
}

int main(int argc, char **argv)
{
    bench_require(argc == 5, "usage: %s frameloop|usual|budget HZ|real DRAW-MS SECONDS", argv[0]);
    const double hz = strtod(argv[2], NULL);
    bench_require(SDL_Init(hz > 0 ? SDL_INIT_EVENTS : SDL_INIT_VIDEO) == 0, "%s", SDL_GetError());
    struct setting setting =
        hz > 0 ? (struct setting){.period_ms = 1000 / hz} : open_real_display();
    setting.draw_ms = strtod(argv[3], NULL);

    const char *subject = BENCH_FRAMELOOP;
    workload_start(&setting, strtod(argv[4], NULL));
    if (strcmp(argv[1], "frameloop") == 0) {
        run_frameloop(&setting, hz);
    } else {
        const bool has_budget = strcmp(argv[1], "budget") == 0;
        subject = has_budget ? "usual loop, 12 ms of tasks" : "usual loop, one task";
        run_usual_loop(has_budget ? TUNED_BUDGET_MS : 0);
    }
    const struct figures figures = workload_finish();
    report(subject, hz, setting.draw_ms, &figures);
    SDL_Quit();
    return 0;
}
