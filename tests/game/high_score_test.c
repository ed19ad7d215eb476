#include <stdio.h>

#include <uv.h>

#include "high_score.h"
#include "support.h"

#define FILE_NAME "high-score.json"

static struct high_score score;

static void put(const char *text)
{
    FILE *file = open_plain_file(temp_path(FILE_NAME), "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

/* Valid until the next call. */
static const char *contents(const char *path)
{
    static char text[256];
    FILE *file = open_plain_file(path, "r");
    if (!file)
        return "(missing)";
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void add_hard_link(const char *path, const char *new_path)
{
    uv_fs_t request;
    assert_int_equal(uv_fs_link(NULL, &request, path, new_path, NULL), 0);
    uv_fs_req_cleanup(&request);
}

static void load(floop *loop, const char *path)
{
    score = (struct high_score){.path = path};
    assert_ok(floop_run_until(high_score_load(loop, &score)).error);
}

static void offer_and_save(floop *loop, int points)
{
    high_score_offer(loop, &score, points);
    assert_ok(floop_run(loop));
}

/* The sample is what the first release wrote. It is never to be changed. */
TEST(version_1_file_opens)
{
    put(contents(SAMPLES "/high-score-v1.json"));
    load(loop, temp_path(FILE_NAME));
    assert_int_equal(score.best, 12340);
}

TEST(file_saved_by_notepad_opens_and_is_written_in_the_usual_form)
{
    const char *const saved[] = {
        "{\r\n\t\"version\": 1,\r\n\t\"score\": 50\r\n}\r\n",
        "\xef\xbb\xbf{\"version\": 1, \"score\": 50}\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        put(saved[i]);
        load(loop, temp_path(FILE_NAME));
        assert_int_equal(score.best, 50);
        offer_and_save(loop, 70);
        assert_string_equal(contents(score.path), "{\"version\": 1, \"score\": 70}\n");
    }
}

TEST(whole_numbers_open_however_they_are_spelled)
{
    const char *const saved[] = {
        "{\"version\": 1, \"score\": 12340.0}",
        "{\"version\": 1, \"score\": 1.234e4}",
        "{\"version\": 1, \"score\": 1.2340E+04}",
        "{\"version\": 1, \"score\": 123400e-1}",
        "{\"version\": 1.0, \"score\": 12340}",
        "\xef\xbb\xbf{\r\n\"score\": 12340.00,\r\n\"by\": \"Zoë\",\r\n\"version\": 1e0\r\n}",
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        put(saved[i]);
        load(loop, temp_path(FILE_NAME));
        assert_int_equal(score.best, 12340);
        assert_string_equal(contents(score.path), saved[i]);
    }
}

TEST(highest_score_opens)
{
    put("{\"version\": 1, \"score\": 2147483647.0}");
    load(loop, temp_path(FILE_NAME));
    assert_int_equal(score.best, 2147483647);
}

TEST(first_score_makes_the_file)
{
    load(loop, temp_path(FILE_NAME));
    assert_int_equal(score.best, 0);
    assert_string_equal(contents(score.path), "(missing)");
    offer_and_save(loop, 70);
    assert_string_equal(contents(score.path), "{\"version\": 1, \"score\": 70}\n");
}

TEST(folder_may_have_any_name)
{
    const char *folder = temp_path("Zoë 日本");
    assert_ok(floop_run_until(floop_make_directory(loop, folder, NULL, NULL)).error);
    load(loop, temp_path("Zoë 日本/" FILE_NAME));
    offer_and_save(loop, 70);
    assert_contains(contents(score.path), "70");
}

TEST(lower_score_changes_nothing)
{
    put("{\"score\":500,\"version\":1}");
    load(loop, temp_path(FILE_NAME));
    offer_and_save(loop, 70);
    assert_int_equal(score.best, 500);
    assert_string_equal(contents(score.path), "{\"score\":500,\"version\":1}");
}

static void busy_for_a_second(floop *loop, void *data)
{
    floop_stats stats;
    assert_ok(floop_get_stats(loop, &stats));
    assert_int_equal(stats.operations, 0);
    assert_string_equal(contents(score.path), "(missing)");
    floop_advance(loop, 10);
    if (floop_now(loop) < 1000)
        floop_post_task(loop, busy_for_a_second, NULL, NULL);
}

TEST(save_waits_for_idle_time)
{
    load(loop, temp_path(FILE_NAME));
    floop_post_task(loop, busy_for_a_second, NULL, NULL);
    offer_and_save(loop, 70);
    assert_contains(contents(score.path), "70");
}

TEST(save_replaces_the_file_rather_than_writing_into_it)
{
    put("{\"version\": 1, \"score\": 5}");
    add_hard_link(temp_path(FILE_NAME), temp_path("old"));
    load(loop, temp_path(FILE_NAME));
    offer_and_save(loop, 70);
    assert_contains(contents(score.path), "70");
    assert_contains(contents(temp_path("old")), "5}");
}

static void offer_more(floop *loop, const floop_idle *idle, void *data)
{
    high_score_offer(loop, &score, 90);
}

TEST(score_offered_during_a_save_is_saved_too)
{
    load(loop, temp_path(FILE_NAME));
    high_score_offer(loop, &score, 70);
    floop_request_idle_callback(loop, offer_more, 0, NULL);
    assert_ok(floop_run(loop));
    assert_contains(contents(score.path), "90");
}

TEST(better_score_from_another_copy_of_the_game_is_kept)
{
    load(loop, temp_path(FILE_NAME));
    put("{\"version\": 1, \"score\": 900}");
    offer_and_save(loop, 70);
    assert_int_equal(score.best, 900);
    assert_contains(contents(score.path), "900");
}

TEST(newer_file_is_left_as_it_is)
{
    const char *const newer[] = {
        "{\"version\": 2, \"scores\": [900, 800]}",
        "{\"version\": 2.0, \"score\": 5}",
        "{\"version\": 2, \"score\": 99999999999999999999}",
    };
    for (size_t i = 0; i < COUNT_OF(newer); i++) {
        put(newer[i]);
        load(loop, temp_path(FILE_NAME));
        offer_and_save(loop, 70);
        assert_int_equal(score.best, 70);
        assert_string_equal(contents(score.path), newer[i]);
    }
}

TEST(each_damaged_file_is_kept_aside_once)
{
    const char *const damaged[] = {
        "",
        "{\"version\": 1, \"sco",
        "\xff\xfe",
        "\xef\xbb",
        "\xef\xbb\xbf",
        "[1]",
        "{\"score\": 5}",
        "{\"version\": 1}",
        "{\"version\": 1, \"score\": -5}",
        "{\"version\": 1, \"score\": \"5\"}",
        "{\"version\": 1, \"score\": 99999999999}",
        "{\"version\": 1, \"score\": 2147483648.0}",
        "{\"version\": 1, \"score\": 12.5}",
        "{\"version\": 1, \"score\": 1e999}",
        "{\"version\": 1, \"score\": 5, \"score\": 6}",
        "{\"version\": 0.5, \"score\": 5}",
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        put(damaged[i]);
        load(loop, temp_path(FILE_NAME));
        assert_int_equal(score.best, 0);
        offer_and_save(loop, 70);
        assert_contains(contents(score.path), "70");

        const floop_result names = floop_run_until(floop_list_directory(loop, temp_path(""), NULL));
        assert_int_equal(names.size, i + 2);
        const char *newest = names.items[i + 1].bytes;
        assert_contains(newest, FILE_NAME ".damaged-");
        assert_string_equal(contents(temp_path(newest)), damaged[i]);
    }
}

TEST(score_lasts_for_the_run_when_there_is_no_usable_file)
{
    const char *const paths[] = {NULL, temp_path(""), temp_path("no/such/folder")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        load(loop, paths[i]);
        offer_and_save(loop, 70);
        assert_int_equal(score.best, 70);
    }
    assert_int_equal(report_count(FLOOP_REPORT_UNHANDLED_REJECTION), 0);
}

TEST(failed_save_is_tried_again_with_the_next_score)
{
    load(loop, temp_path("later/score"));
    offer_and_save(loop, 70);
    assert_ok(floop_run_until(floop_make_directory(loop, temp_path("later"), NULL, NULL)).error);
    offer_and_save(loop, 90);
    assert_contains(contents(score.path), "90");
}
