#include <stdlib.h>

#include "pipe_kit.h"

static void hear_lines(floop *loop, floop_id stream)
{
    floop_on(loop, stream, "line", log_detail, NULL);
    floop_on(loop, stream, "end", log_detail, NULL);
    floop_on(loop, stream, "error", log_detail, NULL);
}

TEST(text_as_any_editor_saves_it_gives_the_same_lines)
{
    const char *const texts[] = {"a\n\nb\n", "a\r\n\r\nb\r\n", "a\n\nb", "\xEF\xBB\xBF\x61\r\n\nb"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        hear_lines(loop, stream_of_text(loop, texts[i]));
        assert_ok(floop_run(loop));
        assert_log("line=a line= line=b end");

        const floop_id stream = stream_of_text(loop, texts[i]);
        assert_string_equal(next_line(loop, stream), "=a");
        assert_string_equal(next_line(loop, stream), "=");
        assert_string_equal(next_line(loop, stream), "=b");
        assert_string_equal(next_line(loop, stream), "=nothing");
        assert_string_equal(next_line(loop, stream), "=nothing");
    }
}

TEST(lines_do_not_depend_on_how_the_bytes_arrive)
{
    const struct link link = make_pipe(loop, WE_READ);
    hear_lines(loop, link.socket);
    for (const char *next = "\xEF\xBB\xBFone\r\nt\rwo\n\xEF\xBB\xBF\n"; *next; next++) {
        put_bytes(link.peer, next, 1);
        assert_ok(floop_run_for(loop, 1));
    }
    run_until_logged(loop, "line=\xEF");
    assert_log("line=one line=t\rwo line=\xEF\xBB\xBF");
    close_descriptor(link.peer);
}

TEST(what_follows_a_line_goes_to_the_next_reader)
{
    const floop_id pulled = stream_of_text(loop, "head\nbody\nmore");
    assert_string_equal(next_line(loop, pulled), "=head");
    assert_string_equal(next_bytes(loop, pulled), "=body\nmore");

    const floop_id heard = stream_of_text(loop, "head\nbody\nmore");
    assert_string_equal(next_line(loop, heard), "=head");
    floop_cancel(loop, pulled);
    log_socket(loop, heard);
    assert_ok(floop_run(loop));
    assert_log("data=body\nmore end close");
}

TEST(data_listener_beside_a_line_listener_hears_every_byte)
{
    const floop_id stream = stream_of_text(loop, "a\r\nb");
    hear_lines(loop, stream);
    floop_on(loop, stream, "data", log_detail, NULL);
    assert_ok(floop_run(loop));
    assert_log("data=a\r\n line=a data=b line=b end");
}

static void pause_after_line(floop *loop, const floop_event *event, void *data)
{
    floop_queue_microtask(loop, log_name, label("microtask"));
    floop_stream_pause(loop, event->source, true);
}

TEST(each_line_is_a_task_so_a_pause_holds_back_the_next)
{
    const floop_id stream = stream_of_text(loop, "a\nb\n");
    hear_lines(loop, stream);
    floop_on(loop, stream, "line", pause_after_line, NULL);
    assert_ok(floop_run_for(loop, 10));
    assert_log("line=a microtask");
    assert_ok(floop_stream_pause(loop, stream, false));
    assert_ok(floop_run_for(loop, 10));
    assert_log("line=b microtask");
    assert_ok(floop_stream_pause(loop, stream, false));
    assert_ok(floop_run(loop));
    assert_log("end");
}

TEST(aborted_read_of_a_line_loses_nothing)
{
    const struct link link = make_pipe(loop, WE_READ);
    put(link.peer, "be");
    floop_signal *timeout = floop_signal_timeout(loop, 10);
    assert_result(floop_run_until(floop_stream_read_line(loop, link.socket, timeout)),
                  "!ETIMEDOUT");
    put(link.peer, "gun\n");
    assert_string_equal(next_line(loop, link.socket), "=begun");
    close_descriptor(link.peer);
}

TEST(line_past_the_limit_is_refused_before_it_ends_and_can_be_read_as_bytes)
{
    const struct link link = make_pipe(loop, WE_READ);
    assert_ok(floop_set_limit(loop, FLOOP_LIMIT_LINE, 4));
    put(link.peer, "four\r\nfive!");
    assert_string_equal(next_line(loop, link.socket), "=four");
    assert_error(settle(loop, floop_stream_read_line(loop, link.socket, NULL)), FLOOP_ELIMIT,
                 "FLOOP_LIMIT_LINE", "descriptor");
    assert_string_equal(next_bytes(loop, link.socket), "=five!");
    hear_lines(loop, link.socket);
    put(link.peer, "ok\nlonger\n");
    assert_ok(floop_run(loop));
    assert_int_equal(strncmp(take_log(), "line=ok error!", 14), 0);
    close_descriptor(link.peer);
}

static void add_line(floop *loop, const floop_event *event, void *data)
{
    char **end = data;
    memcpy(*end, event->detail.bytes, event->detail.size);
    *end += event->detail.size;
    *(*end)++ = '\n';
}

TEST(lines_of_every_length_and_byte_come_back_whole)
{
    enum {
        SIZE = 2 << 20
    };
    char *text = calloc(1, SIZE);
    char *copy = malloc(SIZE);
    char *end = copy;
    for (size_t at = 0, length = 1; at < SIZE; at += length, length = length * 7 % 200003)
        text[at] = '\n';
    text[SIZE - 1] = '\n';
    const floop_id stream = stream_of_file(loop, text, SIZE);
    floop_on(loop, stream, "line", add_line, (void *)&end);
    assert_ok(floop_run(loop));
    assert_int_equal(end - copy, SIZE);
    assert_int_equal(memcmp(text, copy, SIZE), 0);
    free(text);
    free(copy);
}

TEST(long_lines_come_whole_and_stay_so_while_later_ones_are_read)
{
    enum {
        LONG = 600000
    };
    char *text = malloc(2 * LONG + 16);
    char *at = text;
    at += sprintf(at, "\xEF\xBB\xBF");
    at = (char *)memset(at, 'a', LONG) + LONG;
    at += sprintf(at, "\r\nshort\n");
    at = (char *)memset(at, 'b', LONG) + LONG;
    const floop_id stream = stream_of_file(loop, text, (size_t)(at - text));
    free(text);

    const floop_result first =
        floop_result_retain(settle(loop, floop_stream_read_line(loop, stream, NULL)));
    assert_string_equal(next_line(loop, stream), "=short");
    const floop_result last = settle(loop, floop_stream_read_line(loop, stream, NULL));
    assert_int_equal(first.size, LONG);
    assert_int_equal(strspn(first.bytes, "a"), LONG);
    assert_int_equal(strlen(first.bytes), LONG);
    assert_int_equal(last.size, LONG);
    assert_int_equal(strspn(last.bytes, "b"), LONG);
    floop_result_release(first);
    assert_string_equal(next_line(loop, stream), "=nothing");
}
