/* Files on Emscripten's file system, and work on a pool that has no threads. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kit.h"

#define assert_done(promise) assert_result(floop_run_until(promise), "=nothing")
#define assert_rejects(promise, code) \
    assert_string_equal(error_name(floop_run_until(promise).error), #code)

static const char *names_in(floop *loop, const char *name)
{
    return describe(floop_run_until(floop_list_directory(loop, temp_path(name), NULL)));
}

static floop_file_info info_of(floop *loop, const char *path)
{
    const floop_result info = floop_run_until(floop_stat(loop, path, NULL));
    assert_ok(info.error);
    return *(const floop_file_info *)info.pointer;
}

TEST(saves_and_appends_land_in_order_and_leave_nothing_else)
{
    const char *path = temp_path("caf\xc3\xa9");
    floop_write_file(loop, path, "old", 3, NULL);
    floop_write_file(loop, path, "a", 1, NULL);
    assert_done(floop_append_file(loop, path, "b", 1, NULL));
    assert_result(floop_run_until(floop_read_file(loop, path, NULL)), "=ab");
    assert_string_equal(names_in(loop, ""), "=[=caf\xc3\xa9]");
}

TEST(a_save_keeps_the_mode_and_follows_a_link)
{
    const char *path = make_file("file", "old");
    assert_int_equal(chmod(path, 0640), 0);
    assert_int_equal(symlink("file", temp_path("link")), 0);
    assert_done(floop_write_file(loop, temp_path("link"), "newer", 5, NULL));
    assert_string_equal(contents_of(path), "newer");
    assert_int_equal(info_of(loop, path).permissions, 0640);
    assert_int_equal(info_of(loop, path).size, 5);
}

TEST(a_relative_path_starts_from_the_directory_at_the_call)
{
    assert_int_equal(chdir(temp_path("")), 0);
    floop_promise *saved = floop_write_file(loop, "file", "x", 1, NULL);
    assert_int_equal(chdir("/"), 0);
    assert_done(saved);
    assert_string_equal(contents_of(temp_path("file")), "x");
}

static floop_result compare_chunk(floop *loop, const floop_chunk *chunk, void *whole)
{
    assert_memory_equal(chunk->bytes, (char *)whole + chunk->done - chunk->size, chunk->size);
    return floop_nothing();
}

TEST(a_large_file_goes_through_a_stream_and_comes_back_in_chunks)
{
    const size_t size = 3000000;
    char *pattern = make_pattern(size);
    const char *path = temp_path("large");
    const floop_id stream = floop_run_until(floop_open_file_stream(loop, path, NULL, NULL)).id;
    assert_ok(floop_stream_write(loop, stream, pattern, size));
    assert_done(floop_stream_finish(loop, stream, NULL));
    assert_true(
        floop_run_until(floop_read_chunks(loop, path, 0, compare_chunk, pattern, NULL)).number ==
        (double)size);
    free(pattern);
}

TEST(a_tree_is_made_copied_renamed_and_removed)
{
    assert_done(floop_make_directory(loop, temp_path("a/b/c"),
                                     &(floop_directory_options){.recursive = true}, NULL));
    make_file("a/b/file", "text");
    assert_int_equal(symlink("b/file", temp_path("a/link")), 0);
    assert_done(floop_copy(loop, temp_path("a"), temp_path("copy"),
                           &(floop_copy_options){.recursive = true}, NULL));
    assert_done(floop_rename(loop, temp_path("copy"), temp_path("moved"), NULL, NULL));
    assert_done(
        floop_remove(loop, temp_path("a"), &(floop_remove_options){.recursive = true}, NULL));
    assert_string_equal(names_in(loop, ""), "=[=moved]");
    assert_string_equal(names_in(loop, "moved/b"), "=[=c,=file]");
    assert_string_equal(names_in(loop, "moved"), "=[=b,=link]");
    assert_string_equal(contents_of(temp_path("moved/b/file")), "text");
}

TEST(what_exists_is_replaced_unless_it_is_to_be_kept)
{
    const char *from = make_file("from", "new");
    const char *to = make_file("to", "old");
    const floop_rename_options keep = {.never_replace = true};
    assert_rejects(floop_rename(loop, from, to, &keep, NULL), EEXIST);
    assert_rejects(floop_copy(loop, from, to, &(floop_copy_options){.never_replace = true}, NULL),
                   EEXIST);
    assert_string_equal(contents_of(to), "old");
    assert_done(floop_copy(loop, from, to, NULL, NULL));
    assert_string_equal(contents_of(to), "new");
    assert_done(floop_rename(loop, from, temp_path("free"), &keep, NULL));
    assert_done(floop_rename(loop, temp_path("free"), to, NULL, NULL));
    assert_done(floop_remove(loop, to, NULL, NULL));
    assert_string_equal(names_in(loop, ""), "=[]");
}

TEST(errors_name_the_cause_and_the_path)
{
    const floop_result missing = floop_run_until(floop_read_file(loop, temp_path("absent"), NULL));
    assert_error(missing, FLOOP_ENOENT, "such file", "absent");
    assert_rejects(floop_read_file(loop, temp_path(""), NULL), EISDIR);
    assert_rejects(floop_write_file(loop, temp_path("absent/file"), "", 0, NULL), ENOENT);
    assert_rejects(floop_list_directory(loop, make_file("file", ""), NULL), ENOTDIR);
    assert_rejects(floop_remove(loop, temp_path(""), NULL, NULL), ENOTEMPTY);
}

TEST(an_abort_keeps_the_old_contents)
{
    const char *path = make_file("file", "old");
    floop_controller *controller = floop_controller_create(loop);
    floop_promise *saved =
        floop_write_file(loop, path, "new", 3, floop_controller_signal(controller));
    floop_abort(controller);
    floop_controller_release(controller);
    assert_rejects(saved, EABORTED);
    assert_string_equal(contents_of(path), "old");
}

static floop_result do_half_and_all(floop_work *work, void *data)
{
    note("work");
    floop_work_progress(work, 0.5);
    return floop_number(7);
}

static void log_progress(floop *loop, double progress, void *data)
{
    note("%g", progress);
}

TEST(work_runs_after_the_call_and_tells_its_progress)
{
    floop_promise *work =
        floop_run_work_with_progress(loop, do_half_and_all, log_progress, NULL, NULL);
    note("called");
    assert_result(floop_run_until(work), "=7");
    assert_log("called work 0.5");
}
