/* Writing a file as a stream. */
#include <stdlib.h>
#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "pipe_kit.h"

static floop_id open_file(floop *loop, const char *path, floop_write_mode mode)
{
    const floop_result file = settle(
        loop, floop_open_file_stream(loop, path, &(floop_file_stream_options){.mode = mode}, NULL));
    assert_int_equal(file.error, 0);
    return file.id;
}

static void write_and_flush(floop *loop, floop_id file, const char *text)
{
    assert_ok(floop_stream_write(loop, file, text, strlen(text)));
    assert_result(settle(loop, floop_stream_flush(loop, file, NULL)), "=nothing");
}

TEST(replacement_appears_only_when_it_is_finished)
{
    const int descriptors = count_open_files();
    const char *path = make_file("save", "old");
    const floop_id file = open_file(loop, path, FLOOP_WRITE_REPLACE);
    log_socket(loop, file);
    write_and_flush(loop, file, "new");
    assert_string_equal(contents_of(path), "old");
    assert_result(settle(loop, floop_stream_finish(loop, file, NULL)), "=nothing");
    assert_string_equal(contents_of(path), "new");
    assert_ok(floop_run(loop));
    assert_log("drain close");
    assert_int_equal(count_entries(temp_path("")), 1);
    assert_int_equal(count_open_files(), descriptors);
}

TEST(append_and_truncate_show_each_flush)
{
    const char *path = make_file("log", "old");
    write_and_flush(loop, open_file(loop, path, FLOOP_WRITE_APPEND), "er");
    assert_string_equal(contents_of(path), "older");
    const floop_id file = open_file(loop, path, FLOOP_WRITE_TRUNCATE);
    assert_string_equal(contents_of(path), "");
    write_and_flush(loop, file, "new");
    assert_string_equal(contents_of(path), "new");
}

TEST(writes_of_every_size_land_in_order_though_the_stream_is_weak)
{
    enum {
        SIZE = 3 << 20
    };
    char *pattern = make_pattern(SIZE);
    const char *path = temp_path("large");
    const floop_id file = open_file(loop, path, FLOOP_WRITE_REPLACE);
    floop_keep_alive(loop, file, false);
    assert_ok(floop_run(loop));
    for (size_t done = 0, size = 1; done < SIZE; done += size, size = size * 7 % 400009) {
        size = size < SIZE - done ? size : SIZE - done;
        assert_ok(floop_stream_write(loop, file, pattern + done, size));
        assert_ok(floop_run_for(loop, 0));
    }
    assert_ok(floop_stream_end(loop, file));
    assert_ok(floop_run(loop));
    const floop_result written = settle(loop, floop_read_file(loop, path, NULL));
    assert_int_equal(written.size, SIZE);
    assert_int_equal(memcmp(written.bytes, pattern, SIZE), 0);
    free(pattern);
}

TEST(destroy_at_any_step_leaves_a_whole_file_and_no_other)
{
    static const char bytes[600 << 10];
    const int descriptors = count_open_files();
    for (int turns = 0; turns < 40; turns++) {
        const char *path = make_file("save", "old");
        const floop_id file = open_file(loop, path, FLOOP_WRITE_REPLACE);
        assert_ok(floop_stream_write(loop, file, bytes, turns % 2 ? sizeof bytes : 0));
        assert_ok(floop_stream_end(loop, file));
        for (int turn = 0; turn < turns; turn++)
            assert_ok(floop_run_for(loop, 0));
        assert_ok(floop_stream_destroy(loop, file));
        assert_ok(floop_run(loop));
        const floop_result now = settle(loop, floop_read_file(loop, path, NULL));
        assert_true(now.size == 3 || now.size == (turns % 2 ? sizeof bytes : 0));
        assert_int_equal(count_entries(temp_path("")), 1);
    }
    assert_int_equal(count_open_files(), descriptors);
}

TEST(cancel_and_the_end_of_the_loop_keep_the_old_file)
{
    const char *path = make_file("save", "old");
    floop_id file = open_file(loop, path, FLOOP_WRITE_REPLACE);
    write_and_flush(loop, file, "new");
    floop_cancel(loop, file);
#ifdef _WIN32 /* Under Wine, or on FAT, a name stays until the pool has closed its file. */
    assert_ok(floop_run(loop));
#endif
    assert_int_equal(count_entries(temp_path("")), 1);
    file = open_file(loop, path, FLOOP_WRITE_REPLACE);
    assert_ok(floop_stream_write(loop, file, "new", 3));
    assert_ok(floop_run_for(loop, 0));
    floop_open_file_stream(loop, path, NULL, NULL);
    destroy_loop();
    assert_int_equal(count_entries(temp_path("")), 1);
    assert_string_equal(contents_of(path), "old");
}

#ifndef _WIN32 /* Windows has no terminals with paths, and no limit on file sizes. */
NATIVE_TEST(destroy_stops_a_write_to_a_device_that_has_no_room)
{
    static const char bytes[1 << 20];
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_int_equal(unlockpt(master), 0);
    const floop_id file = open_file(loop, ptsname(master), FLOOP_WRITE_REPLACE);
    assert_ok(floop_stream_write(loop, file, bytes, sizeof bytes));
    assert_int_equal(floop_run_for(loop, 0), 0);
    assert_ok(floop_stream_destroy(loop, file));
    assert_result(settle(loop, floop_write_file(loop, temp_path("next"), "", 0, NULL)), "=nothing");
    close(master);
}

NATIVE_TEST(write_that_fails_names_the_file_and_keeps_the_old_one)
{
    static const char bytes[8192];
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    const char *path = make_file("save", "old");
    const floop_id file = open_file(loop, path, FLOOP_WRITE_REPLACE);
    log_socket(loop, file);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max});
    floop_stream_write(loop, file, bytes, sizeof bytes);
    const floop_result finished = settle(loop, floop_stream_finish(loop, file, NULL));
    setrlimit(RLIMIT_FSIZE, &before);
    assert_error(finished, -EFBIG, "too large", path);
    assert_ok(floop_run(loop));
    assert_log("error!EFBIG close!EFBIG");
    assert_string_equal(contents_of(path), "old");
    assert_int_equal(count_entries(temp_path("")), 1);
}
#endif

TEST(commit_that_fails_rejects_the_finish)
{
    const char *path = temp_path("save");
    const floop_id file = open_file(loop, path, FLOOP_WRITE_REPLACE);
    assert_int_equal(settle(loop, floop_make_directory(loop, path, NULL, NULL)).error, 0);
    assert_error(settle(loop, floop_stream_finish(loop, file, NULL)), -EISDIR, "directory", path);
}

TEST(what_cannot_be_opened_is_named)
{
    const char *path = temp_path("missing/save");
    assert_error(settle(loop, floop_open_file_stream(loop, path, NULL, NULL)), -ENOENT, "no such",
                 path);
    assert_error(settle(loop, floop_open_file_stream(
                                  loop, path,
                                  &(floop_file_stream_options){.mode = (floop_write_mode)9}, NULL)),
                 FLOOP_EINVAL, "floop_write_mode", "9");
    assert_result(
        settle(loop, floop_open_file_stream(loop, temp_path("save"), NULL, aborted_signal(loop))),
        "!EABORTED");
    assert_int_equal(count_entries(temp_path("")), 0);
}
