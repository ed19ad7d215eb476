#include "webapi/stream/stream.h"

#include <stdarg.h>
#include <stdio.h>

#include "webapi/stream/reading.h"
#include "webapi/stream/receive_buffer.h"
#include "webapi/stream/writing.h"

const char *const stream_events[] = {"data", "line", "end", "drain", "error", "close", NULL};
const struct source_type any_stream = {.name = "stream", .run = stream_run};

struct stream_label stream_label_format(const char *format, ...)
{
    struct stream_label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

void stream_set_directions(struct stream *stream, unsigned directions)
{
    stream->directions = directions;
    stream->peer_has_ended = !(directions & CHANNEL_READABLE);
    stream->has_ended = !(directions & CHANNEL_WRITABLE);
}

void *stream_open(floop *loop, const struct stream_type *type, size_t size, unsigned directions,
                  const char *call)
{
    /* Made now, the buffer cannot be missing when the stream reads. */
    if (!receive_buffer_of(loop)) {
        fail_no_memory(call);
        return NULL;
    }
    struct stream *stream = source_open(loop, &type->source, size, call);
    if (!stream)
        return NULL;
    stream_set_directions(stream, directions);
    list_init(&stream->reads);
    list_init(&stream->flushes);
    list_init(&stream->finishes);
    list_init(&stream->suppliers);
    unsent_init(&stream->unsent);
    return stream;
}

void stream_await_listener(struct stream *stream)
{
    io_weaken_until_wanted(stream->source.loop, stream->source.id);
}

void stream_on_listener_added(struct source *source)
{
    io_want(source->loop, source->id);
    stream_of(source)->may_hear_lines |= source_is_heard(source, "line");
    stream_start_reading(stream_of(source));
}

void stream_on_ready(struct stream *stream, unsigned events)
{
    stream->is_readable |= (events & CHANNEL_READABLE) != 0;
    stream->is_writable |= (events & CHANNEL_WRITABLE) != 0;
    source_ready(&stream->source);
}

void stream_watch(struct stream *stream, unsigned events, bool watching)
{
    const unsigned watched = watching ? stream->watched | events : stream->watched & ~events;
    if (watched == stream->watched || stream->stage != STREAM_OPEN)
        return;
    stream->watched = watched;
    if (stream_type_of(stream)->watch)
        stream_type_of(stream)->watch(stream, watched);
}

bool stream_is_heard(const struct stream *stream)
{
    return source_is_heard(&stream->source, "data") || source_is_heard(&stream->source, "line");
}

static COLD void warn_if_lost(const floop_promise *read, size_t size)
{
    if (read && size > 0 && promise_has_lost(read) && read->counted.references == 1)
        report_warning("the read made by %s has lost a race, but has still taken %zu bytes, which "
                       "nobody will see; give it a signal, and abort that",
                       ledger_origin(read), size);
}

void stream_wait_settle(struct stream_wait *wait, floop_result outcome)
{
    if (checks_are_on() && !wait->take)
        warn_if_lost(wait->request.operation.promise, outcome.size);
    list_remove(&wait->link);
    if (wait->take)
        wait->take(wait, outcome);
    else
        request_finish(&wait->request, outcome);
}

void stream_waits_settle(struct list *waits, floop_result outcome)
{
    for (struct stream_wait *wait; (wait = stream_first_wait(waits));)
        stream_wait_settle(wait, outcome);
}

void stream_note_error(struct stream *stream, floop_result error)
{
    if (stream_is_broken(stream))
        result_discard(error);
    else
        stream->ending.error = result_hold(error);
}

void stream_note_code(struct stream *stream, int code)
{
    const struct stream_label label = stream_type_of(stream)->label(stream);
    stream_note_error(stream, floop_error(code, "%s failed: %s", label.text, floop_strerror(code)));
}

/* A program that listens for the bytes hears of the ending as it happens. One that reads by
 * promises may ask after the stream has gone, so the ending is kept for it. */
static void remember_ending(struct stream *stream)
{
    if (!(stream->directions & CHANNEL_READABLE) || !stream_is_heard(stream))
        stream->keeps_ending = true;
}

static floop_result why_closed(const struct stream *stream)
{
    if (loop_is_closing(stream->source.loop))
        return result_static_error(FLOOP_ECANCELED, "the loop has been destroyed");
    return stream_is_broken(stream)
               ? stream->ending.error
               : result_static_error(FLOOP_EABORTED, "the stream was destroyed");
}

static void close_transport(struct stream *stream)
{
    /* Closing and settling may run hooks and release functions, which may end the id. */
    source_hold(&stream->source);
    stream->stage = stream_is_broken(stream) ? STREAM_FAILED : STREAM_CLOSING;
    const floop_result reason = result_hold(why_closed(stream));
    stream_type_of(stream)->close(stream);
    unsent_drop(&stream->unsent, stream->source.loop);
    stream_waits_settle(&stream->reads, reason);
    stream_fail_writers(stream, reason);
    source_let_go(&stream->source);
    result_release(reason);
}

void stream_on_id_ended(struct source *source)
{
    struct stream *stream = stream_of(source);
    if (stream->stage == STREAM_OPEN)
        close_transport(stream);
    if (stream->keeps_ending && !loop_is_closing(source->loop))
        endings_add(source->loop, source->target->source, &stream->ending);
    ending_clear(&stream->ending);
}

void stream_destroy(struct stream *stream)
{
    if (stream->stage != STREAM_OPEN)
        return;
    if (stream_is_broken(stream))
        remember_ending(stream);
    source_wind_up(&stream->source, stream_is_broken(stream) ? IO_PENDING : IO_CLOSE);
    close_transport(stream);
}

static void announce_error(struct stream *stream)
{
    stream->stage = STREAM_CLOSING;
    source_wind_up(&stream->source, IO_CLOSE);
    source_emit(&stream->source, "error", stream->ending.error);
}

static void announce_close(struct source *source)
{
    source_emit(source, "close", stream_of(source)->ending.error);
    floop_cancel(source->loop, source->id);
}

void stream_close_if_both_have_ended(struct stream *stream)
{
    if (stream->stage != STREAM_OPEN || !stream->has_ended || !stream->peer_has_ended)
        return;
    remember_ending(stream);
    if (source_next_tick(&stream->source, announce_close) != 0)
        source_wind_up(&stream->source, IO_CLOSE);
    close_transport(stream);
}

static bool follows_peer_to_its_end(const struct stream *stream)
{
    return stream->peer_has_ended && !stream->is_half_open &&
           (stream->directions & CHANNEL_READABLE);
}

void stream_run(struct source *source)
{
    struct stream *stream = stream_of(source);
    if (stream->stage == STREAM_FAILED)
        announce_error(stream);
    else if (stream->stage == STREAM_CLOSING)
        announce_close(source);
    else if (stream->is_writable)
        stream_send_queued(stream);
    else if (!stream->peer_has_ended && stream->is_readable)
        stream_take_input(stream);
    else if (follows_peer_to_its_end(stream))
        stream_end(stream);
}
