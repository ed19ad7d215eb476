#include "webapi/fetch/streaming/body_stream.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAUSE_AT = 256 * 1024,
    /* This is more than can be waiting, but compressed bytes could grow far beyond it. */
    MOST_AFTER_ABORT = 2 * 1024 * 1024,
};

/* The exchange fills one buffer while the program reads another, and then the two are swapped. */
struct body_stream {
    floop *loop;
    floop_id id;
    const struct request *request;
    struct exchange *exchange; /* This is NULL once the fetch has failed. */
    floop_fn *closed;
    void *owner;
    struct body reading;
    size_t taken;            /* How much of `reading` has been used. */
    struct body leftover;    /* What the exchange had gathered when it failed. */
    struct decoder *decoder; /* or NULL */
    uint64_t allowed;        /* How many more bytes the program may be given. */
    bool is_complete;
    bool holds_clock;
    floop_result error;
};

/* Virtual time is held only while the program waits for the server. */
static void hold_clock(struct body_stream *stream, bool hold)
{
    if (hold != stream->holds_clock)
        floop_hold_clock(stream->loop, hold);
    stream->holds_clock = hold;
}

static void wake(struct body_stream *stream)
{
    hold_clock(stream, false);
    floop_wake_stream(stream->loop, stream->id);
}

/* Returns false if there is nothing left to read. */
static bool refill(struct body_stream *stream)
{
    if (stream->taken < stream->reading.size)
        return true;
    struct body *next = stream->exchange ? exchange_body(stream->exchange) : &stream->leftover;
    if (next->size == 0)
        return false;
    const struct body emptied = {stream->reading.bytes, 0, stream->reading.capacity};
    stream->reading = *next;
    stream->taken = 0;
    *next = emptied;
    if (stream->exchange)
        exchange_pause(stream->exchange, false);
    return true;
}

/* Returns a count of bytes, which is 0 if all that has arrived is used, or sets the last error. */
static ptrdiff_t decode(struct body_stream *stream, char *bytes, size_t room)
{
    for (;;) {
        const bool has_input = refill(stream);
        const char *input = has_input ? stream->reading.bytes + stream->taken : "";
        size_t size = stream->reading.size - stream->taken;
        ptrdiff_t count;
        if (stream->decoder) {
            count = stream->decoder->run(stream->decoder, input, &size, bytes, room);
        } else {
            size = size < room ? size : room;
            memcpy(bytes, input, size);
            count = (ptrdiff_t)size;
        }
        stream->taken += size;
        if (count != 0 || !has_input)
            return count;
    }
}

/* Fails with the fetch's error if it has one, and else with the last error. */
static int fail(const struct body_stream *stream)
{
    const floop_result error =
        stream->exchange ? request_last_error(stream->request) : floop_result_retain(stream->error);
    /* An abort's reason may have any code, but this one would mean "wait". */
    const int code =
        floop_fail(error.error == -EAGAIN ? FLOOP_EABORTED : error.error, "%s", error.message);
    floop_result_release(error);
    return code;
}

static ptrdiff_t pull(floop *loop, void *self, char *bytes, size_t room)
{
    (void)loop;
    struct body_stream *stream = self;
    /* At the limit, one more byte tells a body that is too large from one that just fits. */
    if (room > stream->allowed)
        room = stream->allowed > 0 ? (size_t)stream->allowed : 1;
    const ptrdiff_t count = decode(stream, bytes, room);
    if (count > 0 && stream->allowed > 0) {
        stream->allowed -= (uint64_t)count;
        return count;
    }
    if (count > 0 && stream->exchange)
        request_refuse_size(stream->request);
    if (count != 0 || !stream->exchange)
        return fail(stream);
    if (stream->is_complete)
        return stream->decoder && stream->decoder->check_end(stream->decoder) < 0 ? fail(stream)
                                                                                  : 0;
    hold_clock(stream, true);
    return -EAGAIN;
}

static void free_stream(struct body_stream *stream)
{
    if (stream->decoder)
        stream->decoder->free(stream->decoder);
    floop_result_release(stream->error);
    body_free(&stream->reading);
    body_free(&stream->leftover);
    free(stream);
}

static void on_closed(floop *loop, void *self)
{
    struct body_stream *stream = self;
    hold_clock(stream, false);
    if (stream->exchange)
        stream->closed(loop, stream->owner);
    free_stream(stream);
}

struct body_stream *body_stream_open(floop *loop, const struct request *request,
                                     struct exchange *exchange, floop_fn *closed, void *owner,
                                     floop_id *id)
{
    struct body_stream *stream = malloc(sizeof *stream);
    if (!stream) {
        fail_no_memory();
        return NULL;
    }
    *stream = (struct body_stream){
        .loop = loop,
        .request = request,
        .exchange = exchange,
        .closed = closed,
        .owner = owner,
        .allowed = request->max_size,
    };
    if (exchange_make_decoder(exchange, &stream->decoder))
        stream->id = *id = floop_add_stream(
            loop, &(floop_stream_provider){.pull = pull, .ended = on_closed, .self = stream});
    else
        fail_no_memory();
    if (stream->id)
        return stream;
    free_stream(stream);
    return NULL;
}

void body_stream_feed(struct body_stream *stream)
{
    if (exchange_body(stream->exchange)->size >= PAUSE_AT)
        exchange_pause(stream->exchange, true);
    wake(stream);
}

void body_stream_complete(struct body_stream *stream)
{
    stream->is_complete = true;
    wake(stream);
}

void body_stream_fail(struct body_stream *stream, floop_result error, bool is_abort)
{
    stream->leftover = *exchange_body(stream->exchange);
    *exchange_body(stream->exchange) = (struct body){0};
    stream->exchange = NULL;
    /* The error may be a signal's reason, which the program could release if we retained it. */
    stream->error = floop_result_retain(floop_error(error.error, "%s", error.message));
    if (is_abort && stream->allowed > MOST_AFTER_ABORT)
        stream->allowed = MOST_AFTER_ABORT;
    wake(stream);
}
