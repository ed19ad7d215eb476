/* One loop on the pacing workload, on Weston, Xvfb or a simulated display. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <frameloop/sdl.h>

#include "harness.h"
#include "workload.h"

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

static void run_frameloop(const struct screen *screen)
{
    const bool is_real = screen->renderer;
    floop *loop =
        floop_create(&(floop_options){.frame_hz = is_real ? 0 : 1000 / screen->period_ms});
    floop_sdl *sdl =
        floop_sdl_attach(loop, &(floop_sdl_options){.renderer = screen->renderer,
                                                    .present = is_real ? NULL : present});
    bench_require(floop_sdl_listen(sdl, SDL_USEREVENT, input, NULL), "%s",
                  floop_last_error_message());
    floop_request_animation_frame(loop, draw, NULL);
    floop_post_task(loop, task, NULL, NULL);
    timer(loop, NULL);
    floop_run(loop);
    floop_destroy(loop);
}

static void work(void)
{
    if (workload_timer_is_due())
        workload_timer();
    workload_task();
}

/* Returns how long the present took. */
static double make_frame(const struct screen *screen)
{
    if (workload_timer_is_due())
        workload_timer();
    for (SDL_Event event; SDL_PollEvent(&event);)
        workload_input(&event);
    workload_draw();
    const double drawn = screen_now();
    if (screen->ask_for_event)
        screen->ask_for_event();
    workload_present();
    return screen_now() - drawn;
}

/* Where the present does not block, tasks go on until the display's event. */
static double await_vsync(const struct screen *screen)
{
    if (!screen->has_event)
        return screen->shown_at(0, screen_now());
    double vsync;
    while (!screen->has_event(&vsync))
        work();
    return vsync;
}

/* Each frame starts when the tasks that fit in the budget after a vsync have run. The first frames
 * take what a slow present costs off that budget. */
static void run_by_hand(const struct screen *screen, double budget_ms)
{
    if (screen->renderer) {
        SDL_RenderSetVSync(screen->renderer, 0);
        double presents[48];
        for (size_t i = 0; i < SDL_arraysize(presents); i++) {
            presents[i] = make_frame(screen);
            await_vsync(screen);
        }
        budget_ms -= bench_percentile(presents, SDL_arraysize(presents), 90);
    }
    while (!workload_is_over()) {
        make_frame(screen);
        const double vsync = await_vsync(screen);
        while (screen_now() + WORKLOAD_TASK_MS <= vsync + budget_ms)
            work();
    }
}

static void report(const char *subject, const char *display, double hz, struct drawing drawing,
                   const struct figures *figures)
{
    const bool on_weston = strcmp(display, "weston") == 0;
    const bool on_xvfb = strcmp(display, "xvfb") == 0;
    const bool is_steady = drawing.slow_ms == drawing.usual_ms;
    const struct {
        struct bench_row row;
        double value;
    } rows[] = {
        {{.name = "the display's frames made", "%", true}, figures->frames_percent},
        {{.name = "time given to tasks", "%", true}, figures->tasks_percent},
        {{.name = "5 ms timer late, p99", "ms", false}, figures->timer_late_p99_ms},
        {{.name = "input to screen, median", "ms", false}, figures->input_to_screen_ms},
        {{.name = "frames a second", "Hz", true}, figures->frames_per_second},
    };
    char rate[32] = "";
    if (!on_weston)
        snprintf(rate, sizeof rate, "%g Hz, ", hz);
    char slow[32] = "";
    if (!is_steady)
        snprintf(slow, sizeof slow, " or %g", drawing.slow_ms);
    /* On a fixed grid the last row says the same as the first. */
    for (size_t i = 0; i < SDL_arraysize(rows) - !on_weston; i++) {
        struct bench_row row = rows[i].row;
        char name[128];
        snprintf(name, sizeof name, "%s%g%s ms of drawing: %s", rate, drawing.usual_ms, slow,
                 row.name);
        row.name = name;
        row.table = on_weston ? "Pacing on Weston"
                    : on_xvfb ? "Pacing on Xvfb's Present clock"
                              : "Pacing with no events";
        bench_report(&row, subject, rows[i].value);
    }
}

int main(int argc, char **argv)
{
    bench_require(argc == 7,
                  "usage: %s frameloop|events|budget weston|xvfb|simulated HZ USUAL-MS SLOW-MS "
                  "SECONDS",
                  argv[0]);
    const char *display = argv[2];
    const double hz = strtod(argv[3], NULL);
    const struct drawing drawing = {strtod(argv[4], NULL), strtod(argv[5], NULL)};
    const struct screen screen = strcmp(display, "weston") == 0 ? screen_open_weston()
                                 : strcmp(display, "xvfb") == 0 ? screen_open_xvfb(hz)
                                                                : screen_simulate(hz);
    const char *subject = BENCH_FRAMELOOP;
    workload_start(&screen, drawing, strtod(argv[6], NULL));
    if (strcmp(argv[1], "frameloop") == 0) {
        run_frameloop(&screen);
    } else if (strcmp(argv[1], "budget") == 0) {
        subject = "tuned budget";
        run_by_hand(&screen, screen.period_ms - drawing.slow_ms - screen.margin_ms);
    } else {
        subject = "loop on events";
        run_by_hand(&screen, -INFINITY);
    }
    const struct figures figures = workload_finish();
    report(subject, display, hz, drawing, &figures);
    SDL_Quit();
    return 0;
}
