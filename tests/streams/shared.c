/* Saves and writes that hold an owner of the bytes, and make no copy. */
#include <stdlib.h>

#include "pipe_kit.h"

enum {
    LARGE = 1 << 20
};

static const char zeros[LARGE];

static floop_result logged_owner(void)
{
    return floop_pointer(label("owner"), log_release);
}

static floop_id open_file(floop *loop, const char *path)
{
    return settle(loop, floop_open_file_stream(loop, path, NULL, NULL)).id;
}

TEST(save_holds_its_owner_until_it_settles)
{
    const char *path = temp_path("a");
    floop_then(floop_write_file_shared(loop, path, "abc", 3, logged_owner(), NULL), log_result,
               NULL, label("saved"));
    assert_log("");
    assert_ok(floop_run(loop));
    assert_log("~owner saved=nothing");
    assert_string_equal(contents_of(path), "abc");
}

TEST(save_keeps_a_borrowed_result_past_its_loan)
{
    const floop_result file = settle(loop, floop_read_file(loop, make_file("a", "abcd"), NULL));
    floop_write_file(loop, temp_path("first"), "", 0, NULL);
    floop_write_file_shared(loop, temp_path("b"), file.bytes + 1, 2, file, NULL);
    assert_ok(floop_run(loop));
    assert_string_equal(contents_of(temp_path("b")), "bc");
}

TEST(save_that_fails_lets_go_of_its_owner)
{
    const char *path = temp_path("a");
    assert_null(floop_write_file_shared(NULL, path, "", 0, logged_owner(), NULL));
    floop_promise *failures[] = {
        floop_write_file_shared(loop, NULL, "", 0, logged_owner(), NULL),
        floop_write_file_shared(loop, path, NULL, 1, logged_owner(), NULL),
        floop_write_file_shared(loop, path, "", 0, logged_owner(), aborted_signal(loop)),
        floop_write_file_shared(loop, path, NULL, 1, floop_error(FLOOP_ENOMEM, "none"), NULL),
        floop_write_file_shared(loop, temp_path("no/a"), "", 0, logged_owner(), NULL),
    };
    assert_result(settle(loop, floop_all_settled(loop, failures, COUNT_OF(failures))),
                  "=[!EINVAL,!EINVAL,!EABORTED,!ENOMEM,!ENOENT]");
    assert_log("~owner ~owner ~owner ~owner ~owner");
}

TEST(destroying_the_loop_lets_go_of_owners)
{
    const floop_id file = open_file(loop, temp_path("a"));
    assert_ok(floop_stream_write_shared(loop, file, zeros, LARGE, logged_owner()));
    floop_write_file_shared(loop, temp_path("b"), zeros, LARGE, logged_owner(), NULL);
    assert_log("");
    destroy_loop();
    assert_log("~owner ~owner");
}

TEST(shared_and_copied_writes_keep_their_order)
{
    char *pattern = make_pattern(LARGE);
    const size_t cuts[] = {0, 10, 20, 600000, 600010, 700000, LARGE};
    const floop_id file = open_file(loop, temp_path("a"));
    for (size_t i = 0; i + 1 < COUNT_OF(cuts); i++) {
        const char *bytes = pattern + cuts[i];
        const size_t size = cuts[i + 1] - cuts[i];
        assert_ok(i % 3 == 0 ? floop_stream_write(loop, file, bytes, size)
                             : floop_stream_write_shared(loop, file, bytes, size, floop_nothing()));
    }
    assert_int_equal(floop_stream_queued(loop, file), LARGE);
    assert_result(settle(loop, floop_stream_finish(loop, file, NULL)), "=nothing");
    const floop_result written = settle(loop, floop_read_file(loop, temp_path("a"), NULL));
    assert_int_equal(written.size, LARGE);
    assert_memory_equal(written.bytes, pattern, LARGE);
    free(pattern);
}

TEST(pipe_gets_shared_bytes_whole)
{
    char *pattern = make_pattern(LARGE);
    floop_descriptor ends[2];
    open_plain_pipe(ends);
    const floop_id in = floop_stream_open(loop, ends[0]);
    const floop_id out = floop_stream_open(loop, ends[1]);
    assert_ok(floop_stream_write_shared(loop, out, pattern, LARGE, logged_owner()));
    assert_ok(floop_stream_end(loop, out));
    assert_log("");
    size_t done = 0;
    for (floop_result piece; (piece = settle(loop, floop_stream_read(loop, in, NULL))).size > 0;) {
        assert_memory_equal(piece.bytes, pattern + done, piece.size);
        done += piece.size;
    }
    assert_int_equal(done, LARGE);
    assert_log("~owner");
    free(pattern);
}

TEST(shared_write_takes_one_block_in_the_call_though_the_system_would_take_all)
{
    const floop_id file = stream_of_file(loop, "", 0);
    assert_ok(floop_stream_write_shared(loop, file, zeros, LARGE, floop_nothing()));
    assert_true(floop_stream_queued(loop, file) >= LARGE - (256 << 10));
}

TEST(shared_write_is_refused_only_by_a_queue_that_is_past_its_limit)
{
    const floop_id file = open_file(loop, temp_path("a"));
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_WRITE_QUEUE, 100));
    assert_ok(floop_stream_write_shared(loop, file, zeros, LARGE, floop_nothing()));
    assert_fails(floop_stream_write_shared(loop, file, zeros, 1, logged_owner()), FLOOP_ELIMIT,
                 "FLOOP_LIMIT_WRITE_QUEUE");
    assert_log("~owner");
}

TEST(write_that_fails_lets_go_of_its_owner)
{
    const floop_id file = open_file(loop, temp_path("a"));
    assert_fails(floop_stream_write_shared(NULL, file, "", 0, logged_owner()), FLOOP_EINVAL, "");
    assert_fails(floop_stream_write_shared(loop, 0, "", 0, logged_owner()), FLOOP_ESTALE, "");
    assert_fails(floop_stream_write_shared(loop, file, "", 0, floop_error(FLOOP_ENOMEM, "none")),
                 FLOOP_ENOMEM, "floop_stream_write_shared: none");
    assert_log("~owner ~owner");
}

struct canceller {
    floop *loop;
    floop_id stream;
};

static void cancel_stream(void *data)
{
    const struct canceller *canceller = data;
    note("%s", error_name(floop_run(canceller->loop)));
    floop_cancel(canceller->loop, canceller->stream);
}

TEST(owners_release_function_may_end_the_stream_but_not_run_the_loop)
{
    for (int is_dropped = 0; is_dropped < 2; is_dropped++) {
        struct canceller canceller = {loop, open_file(loop, temp_path("a"))};
        assert_ok(floop_stream_write_shared(loop, canceller.stream, zeros, LARGE,
                                            floop_pointer(&canceller, cancel_stream)));
        assert_ok(floop_stream_write_shared(loop, canceller.stream, zeros, LARGE, logged_owner()));
        if (is_dropped)
            assert_ok(floop_stream_destroy(loop, canceller.stream));
        assert_ok(floop_run(loop));
        assert_log("ENESTED ~owner");
    }
}

TEST(long_queue_is_dropped_over_several_turns)
{
    for (int is_destroyed = 0; is_destroyed < 2; is_destroyed++) {
        const floop_id file = open_file(loop, temp_path("a"));
        for (int i = 0; i < 4; i++)
            assert_ok(floop_stream_write(loop, file, zeros, LARGE));
        assert_ok(floop_stream_write_shared(loop, file, zeros, LARGE, logged_owner()));
        assert_ok(floop_stream_destroy(loop, file));
        assert_int_equal(floop_stream_queued(loop, file), 0);
        assert_log("");
        if (is_destroyed)
            destroy_loop();
        else
            assert_ok(floop_run(loop));
        assert_log("~owner");
    }
}
