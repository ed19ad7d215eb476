#include "webapi/stream/reading.h"

#include <string.h>

#include "webapi/stream/receive_buffer.h"

static floop_result end_of_stream(enum piece_kind kind)
{
    return kind == PIECE_LINE ? floop_nothing() : (floop_result){.type = FLOOP_BYTES, .bytes = ""};
}

static ptrdiff_t measure(floop *loop, struct ending *ending, enum piece_kind kind, bool is_last)
{
    return unread_measure(&ending->unread, kind, is_last, limit_of(loop, FLOOP_LIMIT_LINE));
}

static floop_result line_too_long(floop *loop, const char *what)
{
    return floop_error(FLOOP_ELIMIT,
                       "a line of %s is past the limit of %zu bytes (FLOOP_LIMIT_LINE)", what,
                       limit_of(loop, FLOOP_LIMIT_LINE));
}

floop_result ending_read(floop *loop, struct ending *ending, enum piece_kind kind)
{
    const ptrdiff_t size = measure(loop, ending, kind, !ending->error.error);
    if (size < 0)
        return result_hold(line_too_long(loop, "the stream"));
    if (size == 0)
        return ending->error.error ? result_hold(ending->error) : end_of_stream(kind);
    return unread_take(&ending->unread, kind, (size_t)size);
}

static void go_on_reading(struct stream *stream)
{
    stream_on_ready(stream, CHANNEL_READABLE);
}

void stream_start_reading(struct stream *stream)
{
    if (stream->stage != STREAM_OPEN || stream->peer_has_ended)
        return;
    if (stream->is_spent || stream_is_broken(stream) || unread_size(&stream->ending.unread) > 0 ||
        !stream_type_of(stream)->watch)
        go_on_reading(stream);
    stream_watch(stream, CHANNEL_READABLE, !stream->is_spent);
}

bool stream_has_news(struct stream *stream, uint64_t count)
{
    if (stream->stage != STREAM_OPEN || stream->is_paused || !stream_is_heard(stream) ||
        stream->taken - unread_size(&stream->ending.unread) > count)
        return false;
    return stream->is_readable || stream_type_of(stream)->peek(stream) != -EAGAIN;
}

static void reach_end(struct stream *stream)
{
    struct source *source = &stream->source;
    stream->peer_has_ended = true;
    /* Our side ends in a task of its own, so that reactions to the peer's end may still write. */
    if (!stream->is_ending && !stream->has_ended)
        source_ready(source);
    for (struct stream_wait *read; (read = stream_first_wait(&stream->reads));)
        stream_wait_settle(read, end_of_stream(read->kind));
    source_emit(source, "end", floop_nothing());
    stream_close_if_both_have_ended(stream);
}

static void fail_now(struct stream *stream, int code)
{
    stream_note_code(stream, code);
    stream_destroy(stream);
}

/* Returns a count of bytes, or 0. In that case the transport is spent, or has nothing for now. */
static size_t note_outcome(struct stream *stream, ptrdiff_t count)
{
    if (LIKELY(count > 0))
        return (size_t)count;
    /* A stream that has failed to write gives what had arrived by then, and waits for no more. */
    if (count == -EAGAIN && !stream_is_broken(stream))
        return 0;
    if (count < 0)
        stream_note_code(stream, (int)count);
    stream->is_spent = true;
    stream_watch(stream, CHANNEL_READABLE, false);
    return 0;
}

static void conclude_if_spent(struct stream *stream)
{
    if (!stream->is_spent)
        return;
    if (stream_is_broken(stream))
        stream_destroy(stream);
    else
        reach_end(stream);
}

/* After a full buffer there is probably more, so the next read does not wait for a poll. */
static void read_on_if_likely(struct stream *stream, size_t count)
{
    if (count == RECEIVE_SIZE || stream_is_broken(stream) || !stream_type_of(stream)->watch)
        go_on_reading(stream);
}

/* The usual way: bytes go from the transport to the program, and the stream keeps none. */
static ALWAYS_INLINE void pass_bytes_on(struct stream *stream)
{
    struct receive_buffer *buffer = receive_buffer_of(stream->source.loop);
    char *room = receive_buffer_claim(buffer);
    const size_t count = note_outcome(
        stream, room ? stream_type_of(stream)->read(stream, room, RECEIVE_SIZE) : FLOOP_ENOMEM);
    if (count == 0) {
        conclude_if_spent(stream);
        return;
    }
    const floop_result bytes = receive_buffer_take(buffer, count);
    stream->taken += count;
    stream->ending.unread.has_begun = true;
    read_on_if_likely(stream, count);
    if (!list_is_empty(&stream->reads))
        stream_wait_settle(stream_first_wait(&stream->reads), bytes);
    source_emit_held(&stream->source, "data", bytes);
}

/* Adds one read to the unread bytes, and returns its size. */
static size_t keep_bytes(struct stream *stream)
{
    struct receive_buffer *buffer = receive_buffer_of(stream->source.loop);
    char *room = receive_buffer_claim(buffer);
    const size_t count = note_outcome(
        stream, room ? stream_type_of(stream)->read(stream, room, RECEIVE_SIZE) : FLOOP_ENOMEM);
    char *kept = count > 0 ? unread_reserve(&stream->ending.unread, count) : NULL;
    if (!kept)
        return count > 0 ? note_outcome(stream, FLOOP_ENOMEM) : 0;
    memcpy(kept, room, count);
    stream->ending.unread.end += count;
    stream->taken += count;
    return count;
}

static void refuse_long_line(struct stream *stream)
{
    const struct stream_label label = stream_type_of(stream)->label(stream);
    const floop_result error = result_hold(line_too_long(stream->source.loop, label.text));
    if (list_is_empty(&stream->reads)) {
        stream_note_error(stream, error);
        stream_destroy(stream);
    } else {
        go_on_reading(stream);
        stream_wait_settle(stream_first_wait(&stream->reads), error);
    }
    result_release(error);
}

struct delivery {
    floop_result piece;
    floop_result bytes;
};

static void end_delivery(floop *loop, void *state)
{
    (void)loop;
    const struct delivery *delivery = state;
    result_release(delivery->piece);
    result_release(delivery->bytes);
}

static void deliver_unread(struct stream *stream, enum piece_kind kind, size_t size)
{
    struct source *source = &stream->source;
    struct unread *unread = &stream->ending.unread;
    const bool needs_bytes_too = kind == PIECE_LINE && source_is_heard(source, "data");
    const floop_result whole =
        needs_bytes_too ? unread_copy(unread, PIECE_BYTES, size) : floop_nothing();
    const floop_result piece = whole.error ? floop_nothing() : unread_take(unread, kind, size);
    const floop_result bytes = needs_bytes_too ? whole : result_hold(piece);
    void *delivery = cleanup_push(source->loop, end_delivery, (&(struct delivery){piece, bytes}));
    if (piece.error || bytes.error) {
        fail_now(stream, FLOOP_ENOMEM);
    } else {
        go_on_reading(stream);
        if (!list_is_empty(&stream->reads))
            stream_wait_settle(stream_first_wait(&stream->reads), piece);
        if (kind == PIECE_BYTES || needs_bytes_too)
            source_emit(source, "data", bytes);
        if (kind == PIECE_LINE && stream->stage == STREAM_OPEN)
            source_emit(source, "line", piece);
    }
    cleanup_finish(source->loop, end_delivery, delivery);
}

/* A line that an error has cut short must not pass for a whole one. */
static ptrdiff_t measure_next(struct stream *stream, enum piece_kind kind)
{
    return measure(stream->source.loop, &stream->ending, kind,
                   stream->is_spent && !stream_is_broken(stream));
}

static NEVER_INLINE void take_through_unread(struct stream *stream, enum piece_kind kind)
{
    ptrdiff_t size = measure_next(stream, kind);
    if (size == 0 && !stream->is_spent) {
        const size_t count = keep_bytes(stream);
        if (count > 0)
            read_on_if_likely(stream, count);
        size = measure_next(stream, kind);
    }
    if (size == 0 && stream->is_spent && list_is_empty(&stream->reads) &&
        source_is_heard(&stream->source, "data")) {
        kind = PIECE_BYTES;
        size = measure_next(stream, kind);
    }
    if (size < 0)
        refuse_long_line(stream);
    else if (size > 0)
        deliver_unread(stream, kind, (size_t)size);
    else
        conclude_if_spent(stream);
}

/* A broken stream must close though nobody reads it. What had arrived is kept for a late read. */
static void keep_last_words(struct stream *stream)
{
    if (!stream->is_spent && unread_size(&stream->ending.unread) < MOST_LAST_WORDS &&
        keep_bytes(stream) > 0)
        go_on_reading(stream);
    else
        stream_destroy(stream);
}

/* While nobody is reading, this peeks, so that the end or an error is noticed but no byte is
 * lost. */
static NEVER_INLINE void look_for_end(struct stream *stream)
{
    const struct stream_type *type = stream_type_of(stream);
    if (stream_is_broken(stream) && !stream_is_heard(stream) && list_is_empty(&stream->reads)) {
        keep_last_words(stream);
        return;
    }
    const bool must_wait = stream->is_paused || (stream->is_pulled && !stream->is_ending) ||
                           unread_size(&stream->ending.unread) > 0 || !type->peek;
    ptrdiff_t count = 1;
    if (!must_wait)
        count = stream->is_spent ? 0 : type->peek(stream);
    if (note_outcome(stream, count) > 0)
        stream_watch(stream, CHANNEL_READABLE, false);
    else
        conclude_if_spent(stream);
}

void stream_take_input(struct stream *stream)
{
    const struct stream_wait *read = stream_first_wait(&stream->reads);
    const bool hears_lines =
        stream->may_hear_lines && !read && source_is_heard(&stream->source, "line");
    stream->is_readable = false;
    if (stream->is_paused || !(read || hears_lines || source_is_heard(&stream->source, "data")))
        look_for_end(stream);
    else if (hears_lines || (read && read->kind == PIECE_LINE))
        take_through_unread(stream, PIECE_LINE);
    else if (UNLIKELY(stream->is_spent || unread_size(&stream->ending.unread) > 0))
        take_through_unread(stream, PIECE_BYTES);
    else
        pass_bytes_on(stream);
}
