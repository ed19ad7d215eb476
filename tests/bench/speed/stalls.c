/* The longest single step that the loop takes with a million timers waiting.
 *
 * A step is the thread's processor time between two moments at which the program has control. That
 * leaves out sleep and other processes, and takes in page faults. Interrupts and the hypervisor
 * still add to it, which the control shows. */
#include <stdlib.h>

#include "ours.h"

enum {
    COUNT = 1000000,
    SETTING_MS = 1000, /* enough to set them all before the first is due */
    AFTERMATH_MS = 100,
    FRAME_HZ = 10000,
};

static int64_t step_began;
static int64_t longest_step;

static void begin_steps(void)
{
    longest_step = 0;
    step_began = bench_thread_cpu_ns();
}

static void end_step(void)
{
    const int64_t now = bench_thread_cpu_ns();
    if (now - step_began > longest_step)
        longest_step = now - step_began;
    step_began = now;
}

static void report_longest(const char *name, enum bench_goal goal)
{
    const struct bench_row row = {"Stalls", name, "ms", .goal = goal, .target = 1};
    bench_report(&row, BENCH_FRAMELOOP, (double)longest_step / 1e6);
    begin_steps();
}

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    end_step();
    require_ok(floop_request_animation_frame(loop, on_frame, data));
}

/* A frame is always about to fall due, so it runs between any two of the loop's longer steps. */
static floop *open_animated_loop(void)
{
    floop *loop = floop_create(&(floop_options){.clamp = FLOOP_CLAMP_NONE, .frame_hz = FRAME_HZ});
    require_ok(loop && floop_request_animation_frame(loop, on_frame, NULL));
    return loop;
}

/* The timers fall due at random in `spread_ms`. */
struct crowd {
    double spread_ms;
    const char *waiting_row;
    const char *firing_row;
    size_t fired;
};

static void on_timer(floop *loop, void *data)
{
    struct crowd *crowd = data;
    end_step();
    if (++crowd->fired == 1)
        report_longest(crowd->waiting_row, BENCH_BOUND);
    if (crowd->fired == COUNT)
        floop_stop(loop);
}

static void wait_and_fire(struct crowd crowd)
{
    floop *loop = open_animated_loop();
    for (size_t i = 0; i < COUNT; i++) {
        const double due = SETTING_MS + crowd.spread_ms * bench_random(COUNT) / COUNT;
        require_ok(floop_set_timeout(loop, on_timer, due - floop_now(loop), &crowd));
    }
    bench_require(floop_now(loop) < SETTING_MS, "the timers fell due before all were set");
    begin_steps();
    require_ok(floop_run(loop) == 0 && floop_run_for(loop, AFTERMATH_MS) == 0);
    report_longest(crowd.firing_row, BENCH_BOUND);
    floop_destroy(loop);
}

static void spread(void)
{
    wait_and_fire((struct crowd){.spread_ms = 500,
                                 .waiting_row = "Waiting for timers spread over 500 ms",
                                 .firing_row = "Firing them, and tidying up"});
}

static void crowded(void)
{
    wait_and_fire((struct crowd){.spread_ms = 1,
                                 .waiting_row = "Waiting for timers due within one millisecond",
                                 .firing_row = "Firing those, and tidying up"});
}

static void cancelled(void)
{
    floop *loop = open_animated_loop();
    floop_id *ids = bench_alloc(COUNT, sizeof *ids);
    uint32_t *order = bench_shuffled(COUNT);
    size_t fired = 0;
    begin_steps();
    for (size_t i = 0; i < COUNT; i++) {
        ids[i] = floop_set_timeout(loop, count_call, 60000 + bench_random(60000), &fired);
        require_ok(ids[i]);
        end_step();
    }
    report_longest("Setting a timer", BENCH_BOUND);
    for (size_t i = 0; i < COUNT; i++) {
        bench_require(floop_cancel(loop, ids[order[i]]), "a timer was not waiting");
        end_step();
    }
    require_ok(floop_run_for(loop, AFTERMATH_MS) == 0);
    report_longest("Cancelling a timer, and tidying up", BENCH_BOUND);
    floop_destroy(loop);
    free(order);
    free(ids);
}

static void control(void)
{
    begin_steps();
    for (size_t i = 0; i < 2 * (size_t)COUNT; i++)
        end_step();
    report_longest("Control: two million steps that do nothing", BENCH_SHOWN);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"cancelled", cancelled},
        {"spread", spread},
        {"crowded", crowded},
        {"control", control},
        {0},
    };
    return bench_main(argc, argv, cases);
}
