#include "webapi/stream/writing.h"

#include "webapi/stream/reading.h"

static bool has_last_words(const struct stream *stream)
{
    if (stream->peer_has_ended)
        return false;
    return unread_size(&stream->ending.unread) > 0 || stream_type_of(stream)->peek(stream) > 0;
}

static floop_result why_unwritable(const struct stream *stream, floop_result reason)
{
    if (reason.error != FLOOP_EABORTED || stream_is_broken(stream))
        return reason;
    const struct stream_label label = stream_type_of(stream)->label(stream);
    return floop_error(-EPIPE, "%s has closed", label.text);
}

void stream_fail_writers(struct stream *stream, floop_result reason)
{
    stream_waits_settle(&stream->flushes, reason);
    stream_waits_settle(&stream->finishes, reason);
    for (struct list *link; (link = list_pop(&stream->suppliers));)
        request_finish(CONTAINER_OF(link, struct stream_supplier, link)->request,
                       why_unwritable(stream, reason));
}

/* Nothing more can be sent. The error is announced after the bytes that had arrived. */
static NEVER_INLINE void give_up_writing(struct stream *stream, int code)
{
    stream_note_code(stream, code);
    if (!has_last_words(stream)) {
        stream_destroy(stream);
        return;
    }
    /* The program may have paused until "drain", which will never come, and the error must. */
    stream->is_paused = false;
    stream->is_writable = false;
    stream_watch(stream, CHANNEL_WRITABLE, false);
    stream_start_reading(stream);
    const floop_result error = result_hold(stream->ending.error);
    unsent_drop(&stream->unsent, stream->source.loop);
    stream_fail_writers(stream, error);
    result_release(error);
}

static NEVER_INLINE bool queue(struct stream *stream, const char *bytes, size_t size,
                               const floop_result *owner)
{
    const bool was_idle = stream->unsent.size == 0;
    if (owner ? !unsent_share(&stream->unsent, bytes, size, owner->owner)
              : !unsent_add(&stream->unsent, bytes, size))
        return false;
    if (was_idle)
        stream_watch(stream, CHANNEL_WRITABLE, true);
    return true;
}

INLINE_ACROSS_FILES bool stream_write(struct stream *stream, const char *bytes, size_t size,
                                      const floop_result *owner)
{
    const struct stream_type *type = stream_type_of(stream);
    if (size == 0)
        return true;
    if (stream->unsent.size > 0 || type->writes_in_background)
        return queue(stream, bytes, size, owner);
    /* The system may take megabytes at once. That is worth the wait only if it saves a copy. */
    const size_t offered = owner && size > LARGEST_BLOCK ? LARGEST_BLOCK : size;
    const ptrdiff_t count = type->write(stream, bytes, offered);
    const size_t sent = count > 0 ? (size_t)count : 0;
    if (LIKELY(sent == size))
        return true;
    if (count < 0 && count != -EAGAIN)
        give_up_writing(stream, (int)count);
    else if (queue(stream, bytes + sent, size - sent, owner))
        return true;
    else if (sent > 0)
        give_up_writing(stream, FLOOP_ENOMEM);
    return false;
}

void stream_write_all_of(struct stream *stream, struct unsent *bytes)
{
    unsent_move(&stream->unsent, bytes);
    stream_watch(stream, CHANNEL_WRITABLE, stream->unsent.size > 0);
}

int fail_write_queue(const floop *loop, size_t size, size_t queued, const char *receiver,
                     const char *call)
{
    return floop_fail(FLOOP_ELIMIT,
                      "%s: %zu bytes for %s, with the %zu that it has yet to take, are past the "
                      "limit of %zu (FLOOP_LIMIT_WRITE_QUEUE)",
                      call, size, receiver, queued, limit_of(loop, FLOOP_LIMIT_WRITE_QUEUE));
}

static void announce_drain(struct stream *stream)
{
    stream_watch(stream, CHANNEL_WRITABLE, false);
    stream_waits_settle(&stream->flushes, floop_nothing());
    source_emit(&stream->source, "drain", floop_nothing());
}

struct sent_bytes {
    struct floop_counted *owner;
};

static void release_owner(floop *loop, void *sent)
{
    release_as_hook(loop, ((struct sent_bytes *)sent)->owner);
}

/* An owner is let go of last, since its release function may do anything to the stream. */
static void note_sent(struct stream *stream, size_t count)
{
    floop *loop = stream->source.loop;
    struct sent_bytes removed = {unsent_remove(&stream->unsent, count)};
    void *sent = cleanup_push(loop, release_owner, &removed);
    if (stream->unsent.size == 0)
        announce_drain(stream);
    else if (stream_type_of(stream)->writes_in_background)
        stream_on_ready(stream, CHANNEL_WRITABLE);
    cleanup_finish(loop, release_owner, sent);
}

static void send_block(struct stream *stream)
{
    size_t size;
    const char *bytes = unsent_first(&stream->unsent, &size);
    const ptrdiff_t count = stream_type_of(stream)->write(stream, bytes, size);
    if (count < 0 && count != -EAGAIN)
        give_up_writing(stream, (int)count);
    else if (count > 0)
        note_sent(stream, (size_t)count);
}

void stream_send_queued(struct stream *stream)
{
    stream->is_writable = false;
    if (stream->is_readable || stream->peer_has_ended)
        source_ready(&stream->source);
    if (stream->unsent.size > 0)
        send_block(stream);
    if (stream->is_ending)
        stream_end(stream);
}

void stream_end(struct stream *stream)
{
    stream->is_ending = true;
    if (stream->stage != STREAM_OPEN || stream->has_ended || stream->unsent.size > 0 ||
        stream_is_broken(stream))
        return;
    const int error = stream_type_of(stream)->shut_down(stream);
    if (error == -EAGAIN)
        return;
    if (error) {
        give_up_writing(stream, error);
        return;
    }
    stream->has_ended = true;
    stream_waits_settle(&stream->finishes, floop_nothing());
    stream_close_if_both_have_ended(stream);
}
