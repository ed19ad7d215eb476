#include "file_kit.h"

static const floop_file_info *info_of(floop *loop, const char *path)
{
    const floop_result result = floop_run_until(floop_stat(loop, path, NULL));
    assert_result(result, "=pointer");
    return result.pointer;
}

TEST(stat_describes_what_a_link_points_to)
{
    const char *path = make_file("a", "hello");
    assert_int_equal(chmod(path, 0640), 0);
    set_modified(path, 1000500);
#ifndef _WIN32 /* Wine cannot make links. */
    assert_int_equal(symlink(path, temp_path("link")), 0);
    path = temp_path("link");
#endif
    const floop_file_info *info = info_of(loop, path);
    assert_int_equal(info->type, FLOOP_FILE_REGULAR);
    assert_int_equal(info->size, 5);
    assert_int_equal(info->permissions, kept_of_mode(0640));
    assert_ms(info->modified, 1000500);
#ifndef _WIN32 /* Wine gives the time of modification. */
    assert_true(info->changed > 1e12);
#endif
}

TEST(stat_tells_the_types_apart)
{
    assert_int_equal(info_of(loop, temp_path(""))->type, FLOOP_FILE_DIRECTORY);
    assert_int_equal(info_of(loop, "/dev/null")->type, FLOOP_FILE_OTHER);
#ifndef _WIN32 /* Windows has no FIFOs. */
    assert_int_equal(mkfifo(temp_path("fifo"), 0600), 0);
    assert_int_equal(info_of(loop, temp_path("fifo"))->type, FLOOP_FILE_OTHER);
#endif
}

TEST(directory_is_listed_in_order)
{
    assert_result(floop_run_until(floop_list_directory(loop, temp_path(""), NULL)), "=[]");
    make_file("b", "");
    make_file(".hidden", "");
    make_file("a", "");
    make_file("C", "");
    assert_result(floop_run_until(floop_list_directory(loop, temp_path(""), NULL)),
                  "=[=.hidden,=C,=a,=b]");
}

TEST(errors_name_the_cause_and_the_path)
{
    const char *missing = temp_path("missing");
    const char *file = make_file("a", "");
    assert_error(floop_run_until(floop_stat(loop, missing, NULL)), -ENOENT, "no such", missing);
    assert_error(floop_run_until(floop_list_directory(loop, file, NULL)), -ENOTDIR,
                 "not a directory", file);
    assert_result(floop_run_until(floop_stat(loop, NULL, NULL)), "!EINVAL");
    assert_result(floop_run_until(floop_list_directory(loop, file, aborted_signal(loop))),
                  "!EABORTED");
}

TEST(file_on_the_way_is_not_a_directory)
{
    enter_scratch();
    make_file("a", "");
    const char *const paths[] = {"a/", "a/.", "a/b", "a/b/c"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *path = paths[i];
        assert_rejects(floop_stat(loop, path, NULL), -ENOTDIR, "not a directory", path);
        assert_rejects(floop_read_file(loop, path, NULL), -ENOTDIR, "not a directory", path);
        assert_rejects(floop_write_file(loop, path, "", 0, NULL), -ENOTDIR, "not a dir", path);
        assert_rejects(floop_append_file(loop, path, "", 0, NULL), -ENOTDIR, "not a dir", path);
        assert_rejects(floop_list_directory(loop, path, NULL), -ENOTDIR, "not a directory", path);
    }
    assert_rejects(floop_make_directory(loop, "a/b", NULL, NULL), -ENOTDIR, "not a dir", "a/b");
    assert_rejects(floop_remove(loop, "a/b", NULL, NULL), -ENOTDIR, "not a directory", "a/b");
}

TEST(name_that_is_too_long_is_named)
{
    char name[300] = {0};
    enter_scratch();
    memset(name, 'n', sizeof name - 1);
    assert_rejects(floop_stat(loop, name, NULL), -ENAMETOOLONG, "too long", "nnn");
    assert_rejects(floop_write_file(loop, name, "", 0, NULL), -ENAMETOOLONG, "too long", "nnn");
}
