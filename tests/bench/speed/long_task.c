/* One long task among very many short ones must be followed at once by the frame that fell due in
 * it. The long task is kept under 2 ms, so a loop that reads a coarse clock, or reads it only now
 * and then, is caught. */
#include "ours.h"

enum {
    TRIALS = 20,
    TASKS_PER_LOOK =
        997, /* a prime, so that the long task keeps step with no batch of the loop's */
    GIVE_UP_MS = 10000,
};

/* The long task starts this long before the next frame's time, and ends this long after it. */
static const double lead_ms = 1.5;
static const double overrun_ms = 0.1;

struct trials {
    size_t finished;
    size_t tasks;
    double next_frame_time;
    bool after_long_task;
    int64_t long_task_ended;
    size_t tasks_by_then;
    size_t most_tasks_between;
    double delays_us[TRIALS];
};

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    struct trials *trials = data;
    if (trials->after_long_task) {
        const int64_t delay = bench_now_ns() - trials->long_task_ended;
        trials->delays_us[trials->finished++] = (double)delay / 1e3;
        if (trials->tasks - trials->tasks_by_then > trials->most_tasks_between)
            trials->most_tasks_between = trials->tasks - trials->tasks_by_then;
        trials->after_long_task = false;
    }
    trials->next_frame_time = frame->time + frame->period;
    if (trials->finished == TRIALS)
        floop_stop(loop);
    else
        require_ok(floop_request_animation_frame(loop, on_frame, trials));
}

static void on_task(floop *loop, void *data)
{
    struct trials *trials = data;
    require_ok(floop_post_task(loop, on_task, NULL, trials));
    if (++trials->tasks % TASKS_PER_LOOK != 0 || trials->after_long_task)
        return;
    const double left_ms = trials->next_frame_time - floop_now(loop);
    if (left_ms > lead_ms)
        return;
    bench_spin_ms(left_ms + overrun_ms);
    trials->after_long_task = true;
    trials->tasks_by_then = trials->tasks;
    trials->long_task_ended = bench_now_ns();
}

int main(void)
{
    static const char table[] = "A long task among short ones";
    const struct bench_row between = {table, "Most tasks between it and the frame", "", false};
    const struct bench_row delay = {table, "From its end to the frame", "µs", false};
    struct trials trials = {0};
    floop *loop = open_loop();
    require_ok(floop_request_animation_frame(loop, on_frame, &trials));
    require_ok(floop_post_task(loop, on_task, NULL, &trials));
    require_ok(floop_run_for(loop, GIVE_UP_MS) == 0);
    bench_require(trials.finished == TRIALS, "%zu of %d trials ended", trials.finished, TRIALS);
    bench_report(&between, BENCH_FRAMELOOP, (double)trials.most_tasks_between);
    bench_report(&delay, BENCH_FRAMELOOP, bench_percentile(trials.delays_us, TRIALS, 50));
    return floop_destroy(loop);
}
