#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kit.h"

static void log_change(floop *loop, const floop_event *event, void *data)
{
    const char *directory = data;
    assert_memory_equal(event->detail.bytes, directory, strlen(directory));
    assert_int_equal(floop_current_phase(loop), FLOOP_PHASE_POLL);
    note("%s", event->detail.bytes + strlen(directory));
}

static floop_id watch(floop *loop, const char *name)
{
    const floop_id id = floop_watch_file(loop, temp_path(name));
    assert_true(floop_on(loop, id, "change", log_change, label(temp_path(""))));
    return id;
}

/* The kernel has queued a change by the time its call returns, so virtual time cannot outrun it. */
static const char *changes(floop *loop)
{
    floop_set_timeout(loop, stop_loop, 100, NULL);
    assert_ok(floop_run(loop));
    return take_log();
}

TEST(save_in_place_is_heard_once)
{
    make_file("a", "old");
    watch(loop, "a");
    assert_string_equal(changes(loop), "");
    make_file("a", "new");
    assert_string_equal(changes(loop), "/a");
}

TEST(every_save_by_renaming_is_heard)
{
    make_file("a", "old");
    watch(loop, "a");
    for (int i = 0; i < 3; i++) {
        assert_int_equal(rename(make_file("a.tmp", "new"), temp_path("a")), 0);
        assert_string_equal(changes(loop), "/a");
    }
}

TEST(file_may_come_and_go_while_its_neighbours_are_ignored)
{
    watch(loop, "a");
    make_file("ab", "");
    assert_string_equal(changes(loop), "");
    make_file("a", "");
    assert_string_equal(changes(loop), "/a");
    assert_int_equal(unlink(temp_path("a")), 0);
    assert_string_equal(changes(loop), "/a");
}

TEST(file_behind_a_symbolic_link_is_watched_where_it_lives)
{
    assert_int_equal(mkdir(temp_path("assets"), 0700), 0);
    assert_int_equal(symlink(make_file("assets/real", "old"), temp_path("link")), 0);
    watch(loop, "link");
    make_file("assets/real", "new");
    assert_string_equal(changes(loop), "/link");
}

TEST(directory_reports_each_entry_that_changed)
{
    watch(loop, "");
    make_file("a", "1");
    make_file("b", "2");
    make_file("a", "3");
    assert_string_equal(changes(loop), "/a /b");
}

TEST(watch_keeps_the_loop_alive_until_it_is_cancelled)
{
    const floop_id first = watch(loop, "a");
    const floop_id second = watch(loop, "a");
    assert_true(floop_cancel(loop, first));
    make_file("a", "1");
    assert_string_equal(changes(loop), "/a");
    assert_true(floop_is_alive(loop));
    make_file("a", "2");
    assert_ok(floop_run_for(loop, 5));
    assert_true(floop_cancel(loop, second));
    assert_ok(floop_run(loop));
    assert_log("");
}

static void cancel_source(floop *loop, const floop_event *event, void *data)
{
    floop_cancel(loop, event->source);
}

TEST(listener_may_cancel_its_watch)
{
    floop_on(loop, watch(loop, ""), "change", cancel_source, NULL);
    make_file("a", "");
    make_file("b", "");
    assert_string_equal(changes(loop), "/a");
}

TEST(missing_directory_is_named)
{
    const char *path = temp_path("missing/a");
    assert_refused(floop_watch_file(loop, path), -ENOENT, path);
    assert_refused(floop_watch_file(loop, NULL), FLOOP_EINVAL, "path");
    assert_int_equal(floop_list_alive(loop, NULL, 0), 0);
}

TEST(directory_does_not_report_the_hidden_file_of_a_save)
{
    watch(loop, "");
    assert_ok(settle(loop, floop_write_file(loop, temp_path("a"), "1", 1, NULL)).error);
    assert_string_equal(changes(loop), "/a");
}

TEST(name_of_an_open_descriptor_is_followed_to_its_file)
{
    FILE *file = fopen(make_file("a", "1"), "r");
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", fileno(file));
    floop_on(loop, floop_watch_file(loop, name), "change", log_event, label("changed"));
    make_file("a", "2");
    assert_string_equal(changes(loop), "changed");
    fclose(file);
}
