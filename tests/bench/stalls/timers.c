/* The longest step that the loop takes with a million timers waiting. */
#include <stdlib.h>

#include "steps.h"

enum {
    COUNT = 1000000,
    SETTING_MS = 1000, /* enough to set them all before the first is due */
};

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
        report_longest(crowd->waiting_row);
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
    require_ok(floop_run(loop) == 0);
    run_aftermath(loop);
    report_longest(crowd.firing_row);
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
    report_longest("Setting a timer");
    for (size_t i = 0; i < COUNT; i++) {
        bench_require(floop_cancel(loop, ids[order[i]]), "a timer was not waiting");
        end_step();
    }
    run_aftermath(loop);
    report_longest("Cancelling a timer, and tidying up");
    floop_destroy(loop);
    free(order);
    free(ids);
}

static void aborted(void)
{
    floop *loop = open_animated_loop();
    floop_controller *controller = floop_controller_create(loop);
    floop_id *ids = bench_alloc(COUNT, sizeof *ids);
    size_t fired = 0;
    for (size_t i = 0; i < COUNT; i++) {
        ids[i] = floop_set_timeout(loop, count_call, 60000 + bench_random(60000), &fired);
        require_ok(floop_bind(loop, ids[i], floop_controller_signal(controller)) == 0);
    }
    begin_steps();
    require_ok(floop_abort(controller) == 0);
    run_aftermath(loop);
    report_longest("Aborting a million bound timers");
    for (size_t i = 0; i < COUNT; i++)
        bench_require(!floop_cancel(loop, ids[i]), "a timer outlived the abort");
    floop_controller_release(controller);
    floop_destroy(loop);
    free(ids);
}

static void control(void)
{
    begin_steps();
    for (size_t i = 0; i < 2 * (size_t)COUNT; i++)
        end_step();
    report_longest("Control: two million steps that do nothing");
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"cancelled", cancelled}, {"spread", spread},   {"crowded", crowded},
        {"aborted", aborted},     {"control", control}, {0},
    };
    return bench_main(argc, argv, cases);
}
