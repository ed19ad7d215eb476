#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kit.h"

static const floop_file_info *info_of(floop *loop, const char *path)
{
    const floop_result result = floop_run_until(floop_stat(loop, path, NULL));
    assert_result(result, "=pointer");
    return result.pointer;
}

TEST(stat_describes_what_a_link_points_to)
{
    const char *path = make_file("a", "hello");
    const struct timespec times[] = {{0}, {.tv_sec = 1000, .tv_nsec = 500000000}};
    assert_int_equal(chmod(path, 0640), 0);
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
    assert_int_equal(symlink(path, temp_path("link")), 0);
    const floop_file_info *info = info_of(loop, temp_path("link"));
    assert_int_equal(info->type, FLOOP_FILE_REGULAR);
    assert_int_equal(info->size, 5);
    assert_int_equal(info->permissions, 0640);
    assert_ms(info->modified, 1000500);
}

TEST(stat_tells_the_types_apart)
{
    assert_int_equal(mkfifo(temp_path("fifo"), 0600), 0);
    assert_int_equal(info_of(loop, temp_path(""))->type, FLOOP_FILE_DIRECTORY);
    assert_int_equal(info_of(loop, temp_path("fifo"))->type, FLOOP_FILE_OTHER);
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
