/* A platform that says when frames start, as a browser does. */
#include "support.h"
#include "tests/platform/fake.h"

enum {
    MOST_FRAMES = 100
};

static struct {
    floop_frame frames[MOST_FRAMES];
    int count;
    int wanted;
    double drawing_ms;
} film;

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    film.frames[film.count++] = *frame;
    fake_work(loop, film.drawing_ms);
    if (film.count < film.wanted)
        floop_request_animation_frame(loop, draw, NULL);
}

static floop *animate(double period_ms, int frames)
{
    fake_give_frames(period_ms);
    floop *loop = use_loop(NULL);
    film.count = 0;
    film.wanted = frames;
    film.drawing_ms = 1;
    floop_request_animation_frame(loop, draw, NULL);
    return loop;
}

static void assert_steady_from(int first, double gap_ms, unsigned missed)
{
    assert_int_equal(film.count, film.wanted);
    for (int i = first; i < film.count; i++) {
        assert_ms(film.frames[i].time - film.frames[i - 1].time, gap_ms);
        assert_int_equal(film.frames[i].missed, missed);
    }
}

TEST(frames_have_the_times_of_the_system_and_learn_its_period)
{
    static const double periods[] = {7, 16, 33};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        assert_ok(floop_run(animate(periods[i], 40)));
        assert_steady_from(30, periods[i], 0);
        assert_ms(film.frames[39].period, periods[i]);
        assert_int_equal(film.frames[39].paced_by, FLOOP_PACED_BY_HOST);
    }
}

static void work_for_ever(floop *loop, void *data)
{
    fake_work(loop, 1);
    ++*(int *)data;
    if (film.count < film.wanted)
        floop_post_task(loop, work_for_ever, NULL, data);
}

TEST(endless_tasks_cost_no_frame_and_get_the_rest_of_the_time)
{
    int tasks = 0;
    loop = animate(16, MOST_FRAMES);
    floop_post_task(loop, work_for_ever, NULL, &tasks);
    assert_ok(floop_run(loop));
    assert_steady_from(1, 16, 0);
    assert_in_range(tasks, 99 * 15, 101 * 15);
}

TEST(slow_drawing_counts_as_missed_frames_and_not_as_a_slow_display)
{
    loop = animate(16, 60);
    film.drawing_ms = 20;
    assert_ok(floop_run(loop));
    unsigned missed = 0;
    for (int i = 0; i < film.count; i++)
        missed += film.frames[i].missed;
    assert_in_range(missed, 14, 15);
    assert_ms(film.frames[59].time - film.frames[0].time, (59 + missed) * 16);
    assert_between(film.frames[59].period, 16, 17);
}

static void withhold_most_frames(floop *loop, const floop_frame *frame, void *data)
{
    if (frame->number % 4)
        fake_hide(20);
    if (film.count < film.wanted - 1)
        floop_request_animation_frame(loop, withhold_most_frames, NULL);
}

TEST(frames_that_a_busy_system_leaves_out_count_as_missed)
{
    loop = animate(16, 80);
    floop_request_animation_frame(loop, withhold_most_frames, NULL);
    assert_ok(floop_run(loop));
    assert_ms(film.frames[79].period, 16);
    assert_int_equal(film.frames[79].missed, 1);
}

static void hide(floop *loop, void *data)
{
    fake_hide(5000);
}

TEST(a_hidden_page_gets_no_frames_and_resumes_without_a_burst)
{
    loop = animate(16, 40);
    floop_set_timeout(loop, hide, 20 * 16, NULL);
    assert_ok(floop_run(loop));
    int pauses = 0;
    for (int i = 15; i < film.count; i++) {
        pauses += film.frames[i].elapsed > 4900;
        assert_between(film.frames[i].elapsed, 15.9, 5100);
        assert_ms(film.frames[i].delta, 16);
        assert_int_equal(film.frames[i].missed, 0);
    }
    assert_int_equal(pauses, 1);
}

TEST(a_cap_uses_every_nth_frame)
{
    loop = animate(10, 40);
    assert_ok(floop_set_frame_rate(loop, 25));
    assert_ok(floop_run(loop));
    assert_steady_from(20, 40, 0);
}

TEST(a_host_takes_the_frame_clock_from_the_system_and_gives_it_back)
{
    int asked = 0;
    loop = animate(16, 3);
    assert_ok(floop_set_frame_clock(loop, count_call, &asked));
    floop_set_timeout(loop, stop_loop, 100, NULL);
    assert_ok(floop_run(loop));
    assert_int_equal(asked, 1);
    assert_int_equal(film.count, 0);
    assert_ok(floop_set_frame_clock(loop, NULL, NULL));
    assert_ok(floop_run(loop));
    assert_steady_from(1, 16, 0);
}

TEST(virtual_time_makes_its_own_frames)
{
    fake_give_frames(7);
    loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = 50});
    floop_request_animation_frame(loop, log_frame, label("frame"));
    assert_ok(floop_run(loop));
    assert_log("frame");
    assert_ms(floop_current_frame(loop)->period, 20);
}
