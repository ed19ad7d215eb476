/* How long the pacer plans for slow frames, and the program's choice in that. */
#include "simulation.h"

static double one_in_forty(uint64_t frame_number)
{
    return frame_number % 40 == 0 ? 4 : 1;
}

static floop *loop_with_spikes(floop_frame_preference preference)
{
    floop *loop = fresh_loop(
        (struct display){.claimed_hz = 60, .hz = 60, .draw = 2, .draw_factor = one_in_forty});
    assert_ok(floop_set_frame_preference(loop, preference));
    animate(loop, 200);
    return loop;
}

TEST(smoothness_starts_every_frame_early_enough_for_the_rare_slow_ones)
{
    const struct summary run = animate(loop_with_spikes(FLOOP_PREFER_SMOOTHNESS), 2000);
    assert_int_equal(run.dropped, 0);
    assert_between(run.mean_latency, 8.9, 9.1);
}

TEST(latency_starts_frames_late_and_drops_the_rare_slow_ones)
{
    const struct summary run = animate(loop_with_spikes(FLOOP_PREFER_LATENCY), 2000);
    assert_int_equal(run.dropped, 50);
    assert_between(run.mean_latency, 3, 3.5);
}

TEST(steady_drawing_has_its_late_start_back_within_twenty_seconds)
{
    loop = loop_with_spikes(FLOOP_PREFER_SMOOTHNESS);
    display.draw_factor = NULL;
    animate(loop, 10 * 60);
    assert_between(animate(loop, 10).mean_latency, 8.9, 9.1);
    animate(loop, 10 * 60);
    assert_between(animate(loop, 10).mean_latency, 2.9, 3.1);
}

static double hitch_now_and_then(uint64_t frame_number)
{
    return frame_number % 200 == 0 ? 20 : 1;
}

TEST(hitches_that_no_plan_could_save_do_not_move_the_other_frames)
{
    attach(loop, (struct display){
                     .claimed_hz = 60, .hz = 60, .draw = 2, .draw_factor = hitch_now_and_then});
    animate(loop, 900);
    assert_between(animate(loop, 10).mean_latency, 2.9, 3.1);
}

TEST(an_unknown_preference_is_refused)
{
    assert_fails(floop_set_frame_preference(loop, FLOOP_PREFER_LATENCY + 1), FLOOP_EINVAL,
                 "2 is no floop_frame_preference");
}
