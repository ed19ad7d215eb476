#include "webapi/stream/calls.h"

#include <frameloop/stream.h>

#include "webapi/stream/reading.h"
#include "webapi/stream/writing.h"

static int fail_with(floop_result error, const char *call)
{
    return floop_fail(error.error, "%s: %s", call, error.message);
}

static struct stream *find_stream(struct stream_call call)
{
    return source_find(call.loop, call.id, call.type);
}

static struct stream *require_stream(struct stream_call call, unsigned directions)
{
    if (guard_admit(call.loop, call.name))
        return NULL;
    struct stream *stream = source_require(call.loop, call.id, call.type, call.name);
    if (!stream) {
        const struct ending *ending = endings_find(call.loop, call.id);
        if (ending && ending->error.error)
            fail_with(ending->error, call.name);
        return NULL;
    }
    if (LIKELY((stream->directions & directions) == directions))
        return stream;
    const struct stream_label label = stream_type_of(stream)->label(stream);
    floop_fail(FLOOP_EINVAL, "%s: %s cannot be %s", call.name, label.text,
               stream->directions & CHANNEL_READABLE ? "written" : "read");
    return NULL;
}

/* A broken stream stays open while it has bytes to deliver, but takes no more. */
static int check_open(const struct stream *stream, unsigned directions, const char *call)
{
    const bool is_open = stream->stage == STREAM_OPEN;
    if (stream_is_broken(stream) && (!is_open || directions & CHANNEL_WRITABLE))
        return fail_with(stream->ending.error, call);
    return is_open
               ? 0
               : floop_fail(FLOOP_ESTALE, "%s: the %s has closed", call, stream->source.type->name);
}

struct stream *stream_require_open(struct stream_call call, unsigned directions)
{
    struct stream *stream = require_stream(call, directions);
    return stream && check_open(stream, directions, call.name) == 0 ? stream : NULL;
}

/* True if both sides have ended with no error. Such a stream's id stays live until the next-tick
 * that fires "close", and after that its ending may be remembered. */
static bool has_closed_in_order(struct stream_call call)
{
    const struct stream *stream = find_stream(call);
    if (stream)
        return stream->has_ended && stream->peer_has_ended && !stream_is_broken(stream);
    const struct ending *ending = endings_find(call.loop, call.id);
    return ending && !ending->error.error;
}

/* Shared bytes take no memory of ours, so any number may join a queue that is within its limit. */
static int check_room(const struct stream *stream, size_t size, bool is_shared, const char *call)
{
    const size_t limit = limit_of(stream->source.loop, FLOOP_LIMIT_WRITE_QUEUE);
    const size_t needed = is_shared ? 0 : size;
    if (needed <= limit && stream->unsent.size <= limit - needed)
        return 0;
    const struct stream_label label = stream_type_of(stream)->label(stream);
    return fail_write_queue(stream->source.loop, size, stream->unsent.size, label.text, call);
}

static ALWAYS_INLINE int write_bytes(struct stream_call call, const void *bytes, size_t size,
                                     const floop_result *owner, bool is_limited)
{
    struct stream *stream = require_stream(call, CHANNEL_WRITABLE);
    if (!stream)
        return floop_last_error();
    if (stream->is_ending && !stream_is_broken(stream))
        return floop_fail(-EPIPE, "%s: our side of the %s has ended", call.name,
                          stream->source.type->name);
    if (!bytes && size > 0)
        return fail_null(call.name, "pointer to the bytes");
    bytes_check_fresh(bytes);
    if (check_open(stream, CHANNEL_WRITABLE, call.name) ||
        (is_limited && check_room(stream, size, owner != NULL, call.name)))
        return floop_last_error();
    int error = 0;
    source_hold(&stream->source);
    if (!stream_write(stream, bytes, size, owner))
        error = stream_is_broken(stream) ? fail_with(stream->ending.error, call.name)
                                         : fail_no_memory(call.name);
    source_let_go(&stream->source);
    return error;
}

INLINE_ACROSS_FILES int stream_call_write(struct stream_call call, const void *bytes, size_t size)
{
    return write_bytes(call, bytes, size, NULL, true);
}

int stream_write_past_limit(struct stream_call call, const void *bytes, size_t size)
{
    return write_bytes(call, bytes, size, NULL, false);
}

size_t stream_call_queued(struct stream_call call)
{
    const struct stream *stream = guard_thread(call.loop, call.name) ? NULL : find_stream(call);
    return stream ? stream->unsent.size : 0;
}

void stream_wait_free(struct request *request)
{
    list_remove(&CONTAINER_OF(request, struct stream_wait, request)->link);
    request_free(request);
}

static void fulfil(struct request *request)
{
    request_finish(request, floop_nothing());
}

static struct stream_wait *begin_wait(struct stream_call call, floop_signal *signal,
                                      floop_promise **promise)
{
    static const struct request_type type = {fulfil, NULL, stream_wait_free};
    *promise = NULL;
    if (guard_admit(call.loop, call.name))
        return NULL;
    struct stream_wait *wait =
        request_begin(call.loop, &type, sizeof *wait, signal, promise, call.name);
    if (wait)
        list_init(&wait->link);
    return wait;
}

void stream_begin_flush(struct stream_call call, struct stream_wait *wait)
{
    const bool has_closed = has_closed_in_order(call);
    struct stream *stream = has_closed ? NULL : stream_require_open(call, CHANNEL_WRITABLE);
    if (!stream && !has_closed)
        stream_wait_settle(wait, result_last_error());
    else if (!stream || stream->unsent.size == 0)
        request_ready(&wait->request, IO_PENDING);
    else
        list_append(&stream->flushes, &wait->link);
}

floop_promise *stream_call_flush(struct stream_call call, floop_signal *signal)
{
    floop_promise *promise;
    struct stream_wait *wait = begin_wait(call, signal, &promise);
    if (wait)
        stream_begin_flush(call, wait);
    return promise;
}

/* What is left to read of a stream that takes no more in, or NULL. */
static struct ending *find_ending(struct stream_call call)
{
    struct stream *stream = find_stream(call);
    if (!stream)
        return endings_find(call.loop, call.id);
    const bool has_failed = stream->stage != STREAM_OPEN && stream_is_broken(stream);
    return (stream->directions & CHANNEL_READABLE) && (has_failed || stream->peer_has_ended)
               ? &stream->ending
               : NULL;
}

void stream_begin_read(struct stream_call call, struct stream_wait *wait)
{
    struct ending *ending = find_ending(call);
    if (ending) {
        const floop_result piece = ending_read(call.loop, ending, wait->kind);
        stream_wait_settle(wait, piece);
        result_release(piece);
        return;
    }
    struct stream *stream = stream_require_open(call, CHANNEL_READABLE);
    if (!stream) {
        stream_wait_settle(wait, result_last_error());
        return;
    }
    list_append(&stream->reads, &wait->link);
    stream->is_pulled = true;
    stream_start_reading(stream);
}

floop_promise *stream_call_read(struct stream_call call, enum piece_kind kind, floop_signal *signal)
{
    floop_promise *promise;
    struct stream_wait *wait = begin_wait(call, signal, &promise);
    if (wait) {
        wait->kind = kind;
        stream_begin_read(call, wait);
    }
    return promise;
}

int stream_call_pause(struct stream_call call, bool paused)
{
    struct stream *stream = stream_require_open(call, CHANNEL_READABLE);
    if (!stream)
        return floop_last_error();
    stream->is_paused = paused;
    if (!paused)
        stream_start_reading(stream);
    return 0;
}

int stream_call_end(struct stream_call call)
{
    if (guard_admit(call.loop, call.name))
        return floop_last_error();
    if (has_closed_in_order(call))
        return 0;
    struct stream *stream = require_stream(call, CHANNEL_WRITABLE);
    if (!stream || (!stream->is_ending && check_open(stream, CHANNEL_WRITABLE, call.name)))
        return floop_last_error();
    if (stream->is_ending)
        return 0;
    stream_start_reading(stream);
    source_hold(&stream->source);
    stream_end(stream);
    source_let_go(&stream->source);
    return 0;
}

int stream_call_destroy(struct stream_call call)
{
    /* Clean-up code makes this call, so it succeeds on a stream that has closed, and during
     * floop_destroy. */
    const int error =
        call.loop ? guard_owner_settles(call.loop, call.name) : fail_null(call.name, "loop");
    if (error || !callback_find(call.loop, call.id).record)
        return error;
    struct stream *stream = source_require(call.loop, call.id, call.type, call.name);
    if (!stream)
        return floop_last_error();
    stream_destroy(stream);
    return 0;
}

int stream_call_set_half_open(struct stream_call call, bool half_open)
{
    struct stream *stream = stream_require_open(call, 0);
    if (!stream)
        return floop_last_error();
    stream->is_half_open = half_open;
    if (stream->peer_has_ended)
        source_ready(&stream->source);
    return 0;
}

#define THIS_CALL ((struct stream_call){__func__, &any_stream, loop, stream})

int floop_stream_write(floop *loop, floop_id stream, const void *bytes, size_t size)
{
    return stream_call_write(THIS_CALL, bytes, size);
}

int floop_stream_write_shared(floop *loop, floop_id stream, const void *bytes, size_t size,
                              floop_result owner)
{
    int error = guard_admit(loop, __func__);
    if (error) {
        result_discard(owner);
        return error;
    }
    owner = result_hold(owner);
    result_note_size(owner, bytes, size);
    error = owner.error ? fail_with(owner, __func__)
                        : write_bytes(THIS_CALL, bytes, size, &owner, true);
    release_as_hook(loop, owner.owner);
    return error;
}

size_t floop_stream_queued(floop *loop, floop_id stream)
{
    return stream_call_queued(THIS_CALL);
}

floop_promise *floop_stream_flush(floop *loop, floop_id stream, floop_signal *signal)
{
    return stream_call_flush(THIS_CALL, signal);
}

floop_promise *floop_stream_read(floop *loop, floop_id stream, floop_signal *signal)
{
    return stream_call_read(THIS_CALL, PIECE_BYTES, signal);
}

floop_promise *floop_stream_read_line(floop *loop, floop_id stream, floop_signal *signal)
{
    return stream_call_read(THIS_CALL, PIECE_LINE, signal);
}

int floop_stream_pause(floop *loop, floop_id stream, bool paused)
{
    return stream_call_pause(THIS_CALL, paused);
}

int floop_stream_end(floop *loop, floop_id stream)
{
    return stream_call_end(THIS_CALL);
}

floop_promise *floop_stream_finish(floop *loop, floop_id stream, floop_signal *signal)
{
    floop_promise *promise;
    struct stream_wait *wait = begin_wait(THIS_CALL, signal, &promise);
    if (!wait)
        return promise;
    if (stream_call_end(THIS_CALL) != 0) {
        stream_wait_settle(wait, result_last_error());
        return promise;
    }
    const struct stream *found = find_stream(THIS_CALL);
    struct stream *open = NULL;
    if (!found || found->has_ended)
        request_ready(&wait->request, IO_PENDING);
    else if ((open = stream_require_open(THIS_CALL, CHANNEL_WRITABLE)))
        list_append(&open->finishes, &wait->link);
    else
        stream_wait_settle(wait, result_last_error());
    return promise;
}

int floop_stream_destroy(floop *loop, floop_id stream)
{
    return stream_call_destroy(THIS_CALL);
}

int floop_stream_set_half_open(floop *loop, floop_id stream, bool half_open)
{
    return stream_call_set_half_open(THIS_CALL, half_open);
}
