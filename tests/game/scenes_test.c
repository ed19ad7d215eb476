/* The game's own scenes, in virtual time. This file stands in for view.c, and takes notes. */
#include <stdio.h>

#include "scene.h"
#include "support.h"

#define TEN_MINUTES 600e3

struct view {
    int skies;
    int pictures;
    int pause_pictures;
    int slow_pictures;
    double rate;
    uint64_t history; /* a hash of every world drawn */
};

static struct view seen;
static struct game game;

void view_set_title(struct view *view, const char *scene_name)
{
    note("%s", scene_name);
}

void view_add_sky(struct view *view, const struct sky *sky)
{
    assert_int_equal(sky->number, view->skies++);
}

void view_loading(struct view *view, double loaded, double time_ms)
{
    view->pictures++;
}

void view_world(struct view *view, const struct world *world, double alpha)
{
    const struct vec place = vec_add(world->ship.body.position, world->rocks[0].body.position);
    view->pictures++;
    view->history = view->history * 1000003 + world->score + (int64_t)(place.x * 1e3 + place.y);
}

void view_menu(struct view *view, int best_score, int last_score)
{
}

void view_status(struct view *view, const struct world *world, int best_score)
{
}

void view_slow_motion(struct view *view, double rate)
{
    view->slow_pictures += rate < 1;
    view->rate = rate;
}

void view_pause(struct view *view)
{
    view->pause_pictures++;
}

static void start(floop *loop, unsigned seed, bool autoplay, const char *score_file)
{
    seen = (struct view){0};
    game = (struct game){.loop = loop,
                         .view = &seen,
                         .high_score.path = score_file,
                         .sky_width = 16,
                         .sky_height = 16,
                         .seed = seed,
                         .autoplay = autoplay};
    assert_true(game_start(&game));
}

static void finish(void)
{
    game_quit(&game);
    assert_ok(floop_run(game.loop));
    assert_int_equal(floop_list_alive(game.loop, NULL, 0), 0);
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
    assert_false(game.failed);
    destroy_loop();
    game_release(&game);
}

static void press(const char *action)
{
    assert_ok(floop_dispatch_event(game.actions, action, floop_nothing()));
    assert_ok(floop_run_for(game.loop, 100));
}

static void start_playing(floop *loop)
{
    start(loop, 1, false, NULL);
    assert_ok(floop_run_for(loop, 100));
    press("select");
    assert_log("loading menu playing");
}

static int saved_score(const char *path)
{
    struct high_score saved = {.path = path};
    assert_ok(floop_run_until(high_score_load(use_loop(NULL), &saved)).error);
    return saved.best;
}

struct outcome {
    uint64_t history, steps;
    int best, pictures;
    double game_ms;
    char scenes[1024];
};

static struct outcome autoplay(unsigned seed, double hz, double ms, const char *score_file)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = hz});
    start(loop, seed, true, score_file);
    assert_ok(floop_run_for(loop, ms));
    const double game_ms = floop_timeline_now(game.time);
    finish();
    struct outcome outcome = {seen.history,  game.clock.steps, game.high_score.best,
                              seen.pictures, game_ms,          ""};
    snprintf(outcome.scenes, sizeof outcome.scenes, "%s", take_log());
    return outcome;
}

TEST(ten_minutes_of_play_give_the_same_result_twice)
{
    const struct outcome first = autoplay(7, 60, TEN_MINUTES, temp_path("first"));
    const struct outcome second = autoplay(7, 60, TEN_MINUTES, temp_path("second"));

    assert_contains(first.scenes, "loading menu playing menu playing menu playing");
    assert_between(first.steps * 1000.0 / STEPS_PER_SECOND, first.game_ms - 200,
                   first.game_ms + 200);
    assert_true(first.game_ms < TEN_MINUTES - 5000);
    assert_in_range(first.pictures, 36000, 36003);
    assert_true(first.best > 10000);
    assert_int_equal(saved_score(temp_path("first")), first.best);

    assert_string_equal(second.scenes, first.scenes);
    assert_int_equal(second.history, first.history);
    assert_int_equal(second.steps, first.steps);
    assert_int_equal(saved_score(temp_path("second")), first.best);
}

TEST(another_seed_gives_another_game)
{
    assert_int_not_equal(autoplay(7, 60, 5000, NULL).history, autoplay(8, 60, 5000, NULL).history);
}

/* The score at the first game over, and how long that took. */
static int first_score(double hz, double *ms)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = true, .frame_hz = hz});
    start(loop, 7, true, NULL);
    while (game.scene != &menu_scene || game.last_score < 0)
        assert_ok(floop_run_for(loop, 100));
    *ms = floop_now(loop);
    finish();
    return game.last_score;
}

TEST(game_is_the_same_and_as_fast_on_any_display)
{
    double usual_ms = 0;
    const int usual = first_score(60, &usual_ms);
    const double displays[] = {30, 59.94, 144};
    for (size_t i = 0; i < COUNT_OF(displays); i++) {
        double ms = 0;
        assert_int_equal(first_score(displays[i], &ms), usual);
        assert_between(ms, usual_ms - 101, usual_ms + 101);
    }
}

TEST(loading_paints_every_sky_before_the_menu)
{
    start(loop, 1, false, NULL);
    assert_ok(floop_run_for(loop, 100));
    assert_log("loading menu");
    assert_int_equal(seen.skies, SKY_COUNT);
    assert_ms(game.loaded, 1);
    finish();
}

TEST(quitting_while_loading_abandons_the_work)
{
    start(loop, 1, false, temp_path("score"));
    finish();
    assert_log("loading");
    assert_int_equal(seen.skies, 0);
}

TEST(each_scene_hears_only_its_own_actions)
{
    start_playing(loop);
    const char *const actions[] = {"leave", "select", "fire",  "away",
                                   "back",  "away",   "leave", "fire"};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        press(actions[i]);
    assert_log("paused playing paused menu playing");
    finish();
}

TEST(leaving_the_menu_ends_the_run)
{
    start(loop, 1, false, NULL);
    assert_ok(floop_run_for(loop, 100));
    press("back");
    assert_true(floop_signal_aborted(floop_controller_signal(game.running)));
    finish();
}

TEST(paused_game_schedules_nothing_and_loses_no_time)
{
    start_playing(loop);
    press("select");
    assert_int_equal(floop_list_alive(loop, NULL, 0), 0);
    assert_int_equal(seen.pause_pictures, 1);
    press("exposed");
    assert_int_equal(seen.pause_pictures, 2);

    const uint64_t steps = game.clock.steps;
    assert_ok(floop_advance(loop, 60e3));
    press("select");
    assert_in_range(game.clock.steps - steps, 12, 14);
    finish();
}

static void lose_a_ship(floop *loop)
{
    start_playing(loop);
    game.world.ship.shield = 0;
    game.world.rocks[0].body.position = game.world.ship.body.position;
    assert_ok(floop_run_for(loop, 50));
    assert_int_equal(game.world.lives, 2);
}

static uint64_t steps_in(floop *loop, double ms)
{
    const uint64_t before = game.clock.steps;
    assert_ok(floop_run_for(loop, ms));
    return game.clock.steps - before;
}

TEST(losing_a_ship_slows_the_game_for_a_while)
{
    lose_a_ship(loop);
    assert_in_range(steps_in(loop, 250), 5, 8);
    assert_between(seen.rate, 0.2, 0.25);
    steps_in(loop, 1500);
    assert_in_range(seen.slow_pictures, 90, 110);
    assert_in_range(steps_in(loop, 250), 29, 31);
    finish();
}

TEST(pause_holds_slow_motion_where_it_is)
{
    lose_a_ship(loop);
    press("select");
    assert_int_equal(floop_list_alive(loop, NULL, 0), 0);
    assert_ok(floop_advance(loop, 60e3));
    press("select");
    assert_between(seen.rate, 0.2, 0.25);
    finish();
}

TEST(menu_and_the_next_game_run_at_full_speed_after_leaving_in_slow_motion)
{
    lose_a_ship(loop);
    press("select");
    press("leave");
    assert_in_range(steps_in(loop, 250), 29, 31);
    press("select");
    assert_in_range(steps_in(loop, 250), 29, 31);
    finish();
}

TEST(switching_scenes_leaves_one_frame_request)
{
    start_playing(loop);
    for (int i = 0; i < 100; i++)
        floop_dispatch_event(game.actions, "select", floop_nothing());
    assert_int_equal(floop_list_alive(loop, NULL, 0), 1);
    finish();
}

TEST(stall_does_not_throw_the_game_forward)
{
    start_playing(loop);
    const uint64_t steps = game.clock.steps;
    assert_ok(floop_advance(loop, 2000));
    assert_ok(floop_run_for(loop, 20));
    assert_in_range(game.clock.steps - steps, 2, 16);
    finish();
}

TEST(tap_between_two_steps_still_fires)
{
    start_playing(loop);
    press("fire");
    assert_true(game.world.shots[0].life > 0);
    assert_false(game.world.shots[1].life > 0);
    finish();
}

TEST(quitting_in_mid_game_saves_the_score)
{
    const struct outcome outcome = autoplay(7, 60, 5000, temp_path("score"));
    assert_int_equal(game.world.wave, 1);
    assert_true(outcome.best > 0);
    assert_int_equal(saved_score(temp_path("score")), game.world.score);
}
