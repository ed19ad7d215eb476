/* A month of frames, timers and awaits in virtual time: memory stays flat and nothing drifts. The
 * argument is the frame rate, which sets every other rate too. */
#include <math.h>
#include <stdlib.h>

#include "heap.h"
#include "support.h"

enum {
    DAYS = 31,
    FRAMES_PER_BEAT = 6,
    FRAMES_PER_SCENE = 50,
};

static const double DAY_MS = 24 * 3600e3;

/* Low, so that the month takes seconds. Like 60, it has no whole period in nanoseconds. */
static double frame_hz = 0.11;

static struct {
    double beat_ms;
    uint64_t frames, awaited_frames, beats, sleeps, scenes, released;
} month;

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    assert_ms(frame->time, (double)month.frames * 1000 / frame_hz);
    assert_ms(floop_now(loop), frame->time);
    assert_int_equal(frame->number, ++month.frames);
    assert_int_equal(frame->missed, 0);
    assert_true(floop_request_animation_frame(loop, draw, NULL));
}

static void beat(floop *loop, void *data)
{
    month.beats++;
    assert_ms(floop_now(loop), (double)month.beats * month.beat_ms);
}

static floop_result await_frames(floop *loop, void *data)
{
    while (floop_await(floop_next_frame(loop, data)).error == 0)
        month.awaited_frames++;
    return floop_nothing();
}

static floop_result await_sleeps(floop *loop, void *data)
{
    while (floop_await(floop_sleep(loop, month.beat_ms, data)).error == 0) {
        month.sleeps++;
        assert_ms(floop_now(loop), (double)month.sleeps * month.beat_ms);
        floop_await(month.sleeps % 2 ? floop_yield(loop) : floop_next_idle(loop, 0, data));
    }
    return floop_nothing();
}

static void count_released(void *data)
{
    month.released++;
}

struct world {
    floop_signal *quit;
    floop_target *input;
};

/* Everything here hangs on things that last all month, and has to come off them again. */
static floop_result play_scene(floop *loop, void *data)
{
    const struct world *world = data;
    floop_signal *timeout = floop_signal_timeout(loop, FRAMES_PER_SCENE * 1000 / frame_hz);
    floop_signal *over = floop_signal_any(loop, FLOOP_SIGNALS(world->quit, timeout));

    const floop_id timer = floop_set_timeout(loop, do_nothing, 365 * DAY_MS, NULL);
    assert_ok(floop_on_release(loop, timer, count_released));
    assert_ok(floop_bind(loop, timer, over));
    assert_ok(floop_bind(loop, timer, world->quit));
    assert_true(
        floop_post_task(loop, do_nothing, &(floop_task_options){.signal = world->quit}, NULL));
    assert_true(floop_on_abort(over, do_nothing, NULL));
    floop_promise *key = floop_next_event(world->input, "key", over);
    return floop_await(floop_race(loop, FLOOP_PROMISES(key, floop_sleep(loop, DAY_MS, over))));
}

static floop_result play_scenes(floop *loop, void *world)
{
    const floop_mark mark = floop_mark_borrowed(loop);
    while (floop_await(floop_async(loop, play_scene, world)).error == FLOOP_ETIMEDOUT) {
        assert_int_equal(month.released, ++month.scenes);
        assert_ok(floop_release_since(loop, mark));
    }
    return floop_nothing();
}

static void assert_one_per(uint64_t count, double period_ms)
{
    assert_between((double)count - DAYS * DAY_MS / period_ms, -1.001, 1.001);
}

static void a_month_neither_grows_nor_drifts(void **state)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = frame_hz});
    floop_controller *controller = floop_controller_create(loop);
    struct world world = {floop_controller_signal(controller), floop_target_create(loop)};
    month.beat_ms = fmax(4, round(FRAMES_PER_BEAT * 1000 / frame_hz) + 1);

    floop_request_animation_frame(loop, draw, NULL);
    floop_set_interval(loop, beat, month.beat_ms, NULL);
    floop_async(loop, await_frames, world.quit);
    floop_async(loop, await_sleeps, world.quit);
    floop_async(loop, play_scenes, &world);

    assert_ok(floop_run_for(loop, DAY_MS));
    const long bytes = heap_usage().bytes;
    for (int day = 2; day <= DAYS; day++) {
        assert_ok(floop_run_for(loop, DAY_MS));
        assert_ms(floop_now(loop), day * DAY_MS);
        assert_in_range(heap_usage().bytes, 0, bytes + 1024);
    }

    assert_one_per(month.frames, 1000 / frame_hz);
    assert_int_equal(month.awaited_frames, month.frames);
    assert_one_per(month.beats, month.beat_ms);
    assert_one_per(month.sleeps, month.beat_ms);
    assert_one_per(month.scenes, FRAMES_PER_SCENE * 1000 / frame_hz);
    for (floop_report_kind kind = 0; kind <= FLOOP_REPORT_TRACE_ERROR; kind++)
        assert_int_equal(report_count(kind), 0);
    destroy_loop();
    floop_target_release(world.input);
    floop_controller_release(controller);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        frame_hz = strtod(argv[1], NULL);
    const struct CMUnitTest tests[] = {loop_test(a_month_neither_grows_nor_drifts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
