/* Promises, await, events and abort together, as a game's title screen uses them. */
#include "helpers.h"

enum {
    FADE_MS = 500,
    PATIENCE_MS = 3000
};

struct title_screen {
    floop_controller *scene;
    floop_target *keyboard;
    double opacity;
};

static floop_result show_title(floop *loop, void *data)
{
    struct title_screen *title = data;
    floop_signal *scene = floop_controller_signal(title->scene);

    const double start = floop_now(loop);
    while (title->opacity < 1) {
        const floop_result frame = floop_await(floop_next_frame(loop, scene));
        if (frame.error)
            return frame;
        title->opacity = fmin(1, (frame.number - start) / FADE_MS);
    }

    floop_promise *key = floop_next_event(title->keyboard, "key", scene);
    floop_promise *timeout = floop_sleep(loop, PATIENCE_MS, scene);
    const floop_result first = floop_await(floop_race(loop, FLOOP_PROMISES(key, timeout)));
    floop_abort(title->scene);
    return first;
}

static void press_key(floop *loop, void *keyboard)
{
    floop_dispatch_event(keyboard, "key", floop_text("space"));
}

static void play(floop *loop, struct title_screen *title)
{
    log_outcome(floop_async(loop, show_title, title), "title");
    assert_ok(floop_run(loop));
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

TEST(title_fades_in_and_takes_the_first_key_after_that)
{
    struct title_screen title = {new_controller(loop), new_target(loop), 0};
    floop_set_timeout(loop, press_key, 100, title.keyboard);
    floop_set_timeout(loop, press_key, 1200, title.keyboard);
    play(loop, &title);
    assert_log("title=space");
    assert_true(title.opacity == 1);
    assert_ms(floop_now(loop), 1200);
    assert_in_range(stats_of(loop).frames, 31, 32);
}

TEST(title_times_out_with_no_key)
{
    play(loop, &(struct title_screen){new_controller(loop), new_target(loop), 0});
    assert_log("title=nothing");
    assert_between(floop_now(loop), FADE_MS + PATIENCE_MS, FADE_MS + PATIENCE_MS + PERIOD);
}

TEST(title_is_aborted_half_way_through_its_fade)
{
    struct title_screen title = {new_controller(loop), new_target(loop), 0};
    floop_set_timeout(loop, abort_controller, 255, title.scene);
    play(loop, &title);
    assert_log("title!EABORTED");
    assert_ms(title.opacity, 0.5);
    assert_ms(floop_now(loop), 255);
}

TEST(title_is_aborted_while_it_waits_for_a_key)
{
    struct title_screen title = {new_controller(loop), new_target(loop), 0};
    floop_set_timeout(loop, abort_controller, 1000, title.scene);
    play(loop, &title);
    assert_log("title!EABORTED");
    assert_ms(floop_now(loop), 1000);
}
