#include "steps.h"

enum {
    FRAME_HZ = 10000,
    AFTERMATH_MS = 300,
};

static int64_t step_began;
static int64_t longest_step;

void begin_steps(void)
{
    longest_step = 0;
    skip_step();
}

void skip_step(void)
{
    step_began = bench_thread_cpu_ns();
}

void end_step(void)
{
    const int64_t now = bench_thread_cpu_ns();
    if (now - step_began > longest_step)
        longest_step = now - step_began;
    step_began = now;
}

void report_longest(const char *name)
{
    const struct bench_row row = {"Stalls", name, "ms", false};
    bench_report(&row, BENCH_FRAMELOOP, (double)longest_step / 1e6);
    begin_steps();
}

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    end_step();
    require_ok(floop_request_animation_frame(loop, on_frame, data));
}

floop *open_animated_loop(void)
{
    floop *loop = floop_create(&(floop_options){.clamp = FLOOP_CLAMP_NONE, .frame_hz = FRAME_HZ});
    require_ok(loop && floop_request_animation_frame(loop, on_frame, NULL));
    return loop;
}

void run_aftermath(floop *loop)
{
    require_ok(floop_run_for(loop, AFTERMATH_MS) == 0);
    end_step();
}
