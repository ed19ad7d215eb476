/* Streams whose bytes come from an add-on. */
#include "pipe_kit.h"

struct feed {
    const char *pending; /* NULL for none yet, and "" for the end */
    int error;
    int pulls;
};

static ptrdiff_t pull(floop *loop, void *self, char *bytes, size_t room)
{
    struct feed *feed = self;
    feed->pulls++;
    if (!feed->pending)
        return feed->error ? floop_fail(feed->error, "the feed has run dry") : -EAGAIN;
    const size_t size = strlen(feed->pending);
    memcpy(bytes, feed->pending, size);
    feed->pending = NULL;
    return (ptrdiff_t)size;
}

static void note_end(floop *loop, void *self)
{
    note("ended");
}

static floop_id open_feed(floop *loop, struct feed *feed)
{
    return floop_add_stream(
        loop, &(floop_stream_provider){.pull = pull, .ended = note_end, .self = feed});
}

TEST(nothing_is_pulled_and_nothing_kept_alive_until_the_program_reads)
{
    struct feed feed = {.pending = "a\nb"};
    const floop_id stream = open_feed(loop, &feed);
    assert_ok(floop_wake_stream(loop, stream));
    assert_ok(floop_run(loop));
    assert_int_equal(feed.pulls, 0);
    assert_string_equal(next_line(loop, stream), "=a");
    log_socket(loop, stream);
    assert_ok(floop_run_for(loop, 1));
    assert_log("data=b");
    feed.pending = "";
    assert_ok(floop_wake_stream(loop, stream));
    assert_ok(floop_run(loop));
    assert_log("end ended close");
    assert_ok(floop_wake_stream(loop, stream));
}

TEST(failure_keeps_the_words_of_the_add_on)
{
    struct feed feed = {.pending = "last", .error = -EIO};
    const floop_id stream = open_feed(loop, &feed);
    assert_string_equal(next_bytes(loop, stream), "=last");
    assert_error(settle(loop, floop_stream_read(loop, stream, NULL)), -EIO, "run dry", "feed");
    assert_log("ended");
}

TEST(add_on_hears_once_of_a_cancel_or_of_the_end_of_the_loop)
{
    struct feed feed = {0};
    floop_cancel(loop, open_feed(loop, &feed));
    assert_log("ended");
    open_feed(loop, &feed);
    destroy_loop();
    assert_log("ended");
}

static void cancel_stream(floop *loop, void *self)
{
    note("%d", floop_cancel(loop, *(floop_id *)self));
}

TEST(add_on_may_cancel_the_id_as_it_hears_of_the_close)
{
    floop_id stream = 0;
    stream = floop_add_stream(
        loop, &(floop_stream_provider){.pull = pull, .ended = cancel_stream, .self = &stream});
    assert_ok(floop_stream_destroy(loop, stream));
    assert_log("1");
}

TEST(bad_arguments_are_named)
{
    assert_refused(floop_add_stream(loop, NULL), FLOOP_EINVAL, "provider");
    assert_refused(floop_add_stream(loop, &(floop_stream_provider){0}), FLOOP_EINVAL, "pull");
    assert_refused(
        floop_add_stream(loop, &(floop_stream_provider){.pull = pull, .reserved = {loop}}),
        FLOOP_EINVAL, "reserved");
    assert_fails(floop_wake_stream(loop, stream_of_text(loop, "")), FLOOP_EINVAL, "add-on");
}
