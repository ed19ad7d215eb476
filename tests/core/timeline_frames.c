/* The game time that passes between frames. */
#include "helpers.h"

struct film {
    floop_timeline *line;
    double elapsed; /* in the last frame */
    double total;
    int frames;
};

/* Waits for a frame, and takes note of the game time that it brings. */
static void shoot(floop *loop, struct film *film)
{
    assert_ok(floop_run_until(floop_next_frame(loop, NULL)).error);
    film->elapsed = floop_timeline_elapsed(film->line);
    film->total += film->elapsed;
    film->frames++;
}

TEST(elapsed_is_scaled_and_leaves_out_pauses)
{
    loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = 50});
    struct film film = {.line = new_timeline(loop)};
    assert_ms(floop_timeline_elapsed(film.line), 0);
    shoot(loop, &film);
    assert_ms(film.elapsed, 0);
    shoot(loop, &film);
    assert_ms(film.elapsed, 20);

    assert_ok(floop_timeline_set_rate(film.line, 0.25));
    assert_ms(floop_timeline_elapsed(film.line), 20);
    shoot(loop, &film);
    assert_ms(film.elapsed, 5);

    assert_ok(floop_timeline_pause(film.line));
    shoot(loop, &film);
    assert_ms(film.elapsed, 0);
    assert_ok(floop_advance(loop, 60e3));
    assert_ok(floop_timeline_resume(film.line));
    assert_ok(floop_advance(loop, 100));
    shoot(loop, &film);
    assert_ms(film.elapsed, 25);
    assert_ms(film.total, floop_timeline_now(film.line));
}

TEST(elapsed_spans_one_frame_even_if_earlier_ones_did_not_ask)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_timeline_set_rate(line, 2));
    for (int i = 0; i < 5; i++)
        assert_ok(floop_run_until(floop_next_frame(loop, NULL)).error);
    assert_ms(floop_timeline_elapsed(line), 2 * PERIOD);
}

static bool wait_for_vsync(floop *loop, void *self)
{
    const double vsync = (floor(floop_now(loop) / PERIOD + 1e-6) + 1) * PERIOD;
    return floop_advance(loop, vsync - floop_now(loop)) == 0;
}

/* Unevenly long work comes before it reads the time, and it changes the rate in every frame. */
static void ramp_down(floop *loop, const floop_frame *frame, void *data)
{
    struct film *film = data;
    assert_ok(floop_advance(loop, 1 + (double)(frame->number * 7 % 5) / 4));
    const double rate = floop_timeline_rate(film->line);
    if (frame->number > 120) {
        assert_int_equal(frame->paced_by, FLOOP_PACED_BY_VSYNC);
        assert_between(floop_timeline_elapsed(film->line), rate * frame->elapsed - 0.001,
                       (rate + 0.008) * frame->elapsed);
        film->frames++;
    }
    assert_ok(floop_timeline_set_rate(film->line, rate - 0.004));
    if (film->frames < 100)
        floop_request_animation_frame(loop, ramp_down, film);
}

TEST(ramp_is_smooth_under_vsync)
{
    assert_ok(floop_set_display(loop, &(floop_display){.present = wait_for_vsync, .hz = 60}));
    struct film film = {.line = new_timeline(loop)};
    floop_request_animation_frame(loop, ramp_down, &film);
    assert_ok(floop_run(loop));
    assert_int_equal(film.frames, 100);
}

static double elapsed_at_tick(floop *loop, const floop_timeline *line, double time)
{
    floop_next_frame(loop, NULL);
    assert_ok(floop_frame_tick(loop, time, 20));
    return floop_timeline_elapsed(line);
}

TEST(change_after_a_frames_timestamp_counts_in_the_next_frame)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    elapsed_at_tick(loop, line, 0);
    assert_ok(floop_advance(loop, 32));
    assert_ok(floop_timeline_set_rate(line, 0.25));
    assert_ms(elapsed_at_tick(loop, line, 20), 20);
    assert_ok(floop_advance(loop, 20));
    assert_ms(elapsed_at_tick(loop, line, 40), 12 + 8 * 0.25);
}

TEST(elapsed_is_never_negative_when_timestamps_lie_ahead)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    assert_ms(elapsed_at_tick(loop, line, 15), 15);
    assert_ok(floop_timeline_pause(line));
    assert_ok(floop_advance(loop, 20));
    assert_ms(elapsed_at_tick(loop, line, 35), 0);
    assert_ok(floop_timeline_resume(line));
    assert_ok(floop_advance(loop, 20));
    assert_ms(elapsed_at_tick(loop, line, 55), 20);
}

TEST(no_time_is_lost_to_many_changes_within_a_frame)
{
    floop_timeline *line = new_timeline(loop);
    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    double total = elapsed_at_tick(loop, line, 0);
    for (int i = 0; i < 40; i++) {
        assert_ok(floop_timeline_set_rate(line, 1 + i % 2));
        assert_ok(floop_advance(loop, 1));
    }
    total += elapsed_at_tick(loop, line, 20);
    total += elapsed_at_tick(loop, line, 40);
    assert_ms(total, 60);
}
