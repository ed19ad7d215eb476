/* A game that keeps its own loop, and serves ours until a deadline in each frame. */
#include <stdio.h>

#include "host.h"

enum {
    FRAME_MS = 16,
    DRAWING_MS = 5,
    READS = 100
};

/* Plays while the loop has work, for at most `most` frames, and returns how many that was. */
static int play(floop *loop, int most)
{
    assert_ok(floop_set_frame_clock(loop, do_nothing, NULL));
    int frames = 0;
    for (; frames < most && floop_is_alive(loop); frames++) {
        const double deadline = floop_now(loop) + FRAME_MS;
        assert_ok(floop_frame_tick(loop, -1, 0));
        assert_ok(floop_advance(loop, DRAWING_MS));
        assert_ok(floop_run_for(loop, deadline - floop_now(loop)));
    }
    return frames;
}

static floop_result read_in_turn(floop *loop, void *path)
{
    int reads = 0;
    while (reads < READS && floop_await(floop_read_file(loop, path, NULL)).size == 5)
        reads++;
    note("%d", reads);
    return floop_nothing();
}

TEST(reads_that_await_each_other_share_one_frame)
{
    const char *path = temp_path("level");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("tiles", file);
    assert_int_equal(fclose(file), 0);
    floop_async(loop, read_in_turn, label(path));
    assert_int_equal(play(loop, READS), 1);
    assert_log("100");
}

TEST(timer_runs_on_time_between_frames)
{
    floop_set_timeout(loop, log_time, 25, label("timer"));
    assert_int_equal(play(loop, 10), 2);
    assert_log("timer@25");
}

static void work_for_ever(floop *loop, void *count)
{
    assert_ok(floop_advance(loop, 0.125));
    ++*(int *)count;
    floop_post_task(loop, work_for_ever, NULL, count);
}

TEST(endless_tasks_fill_each_frame_and_overrun_it_by_one_task_at_most)
{
    static int tasks;
    floop_post_task(loop, work_for_ever, NULL, &tasks);
    assert_int_equal(play(loop, 10), 10);
    assert_between(floop_now(loop), 10 * FRAME_MS, 10 * (FRAME_MS + 0.125));
    assert_true(tasks >= 10 * (FRAME_MS - DRAWING_MS) * 8);
}

static void animate(floop *loop, const floop_frame *frame, void *data)
{
    note("%g", frame->time);
    floop_request_animation_frame(loop, animate, NULL);
}

TEST(animation_frames_run_only_at_the_games_ticks)
{
    floop_request_animation_frame(loop, animate, NULL);
    play(loop, 3);
    assert_log("0 16 32");
}
