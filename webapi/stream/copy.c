/* floop_stream_copy: a read, a write and a flush, again and again. */
#include <frameloop/stream.h>

#include "webapi/stream/calls.h"
#include "webapi/stream/receive_buffer.h"

enum copy_step {
    COPY_READ,
    COPY_FLUSH,
    COPY_LAST_FLUSH,
    COPY_FINISH,
};

struct copy {
    struct stream_wait wait;
    struct stream_supplier supplier; /* It is on the list of `to` while a read waits. */
    struct stream_call from, to;
    enum copy_step next;
    double count;
};

static struct copy *copy_of(struct stream_wait *wait)
{
    return CONTAINER_OF(wait, struct copy, wait);
}

/* Reading goes on while less than a block is queued, so that neither side stands idle. */
static bool has_room(const struct copy *copy)
{
    const size_t queued = stream_call_queued(copy->to);
    return queued < LARGEST_BLOCK &&
           queued + RECEIVE_SIZE <= limit_of(copy->to.loop, FLOOP_LIMIT_WRITE_QUEUE);
}

static void take_bytes(struct stream_wait *wait, floop_result bytes)
{
    struct copy *copy = copy_of(wait);
    struct request *request = &wait->request;
    if (bytes.error) {
        request_finish(request, bytes);
        return;
    }
    /* A write that fails must not free the copy under us, and after the last one a flush tells. */
    list_remove(&copy->supplier.link);
    if (bytes.size > 0 && stream_write_past_limit(copy->to, bytes.bytes, bytes.size) != 0) {
        request_finish(request, result_last_error());
        return;
    }
    copy->count += (double)bytes.size;
    if (bytes.size == 0)
        copy->next = COPY_LAST_FLUSH;
    else
        copy->next = has_room(copy) ? COPY_READ : COPY_FLUSH;
    request_ready(request, IO_POLL);
}

static void read_next(struct copy *copy)
{
    struct stream *to = stream_require_open(copy->to, CHANNEL_WRITABLE);
    if (!to) {
        request_finish(&copy->wait.request, result_last_error());
        return;
    }
    list_append(&to->suppliers, &copy->supplier.link);
    copy->wait.take = take_bytes;
    stream_begin_read(copy->from, &copy->wait);
}

static void end_copy(struct request *request)
{
    list_remove(&CONTAINER_OF(request, struct copy, wait.request)->supplier.link);
    stream_wait_free(request);
}

static void take_flush(struct stream_wait *wait, floop_result outcome)
{
    if (outcome.error)
        request_finish(&wait->request, outcome);
    else
        request_ready(&wait->request, IO_POLL);
}

static void take_step(struct request *request)
{
    struct copy *copy = CONTAINER_OF(request, struct copy, wait.request);
    if (copy->next == COPY_FINISH) {
        request_finish(request, floop_number(copy->count));
    } else if (copy->next == COPY_READ) {
        read_next(copy);
    } else {
        copy->next = copy->next == COPY_FLUSH ? COPY_READ : COPY_FINISH;
        copy->wait.take = take_flush;
        stream_begin_flush(copy->to, &copy->wait);
    }
}

floop_promise *floop_stream_copy(floop *loop, floop_id from, floop_id to, floop_signal *signal)
{
    static const struct request_type type = {take_step, NULL, end_copy};
    if (guard_admit(loop, __func__))
        return NULL;
    floop_promise *promise;
    struct copy *copy = request_begin(loop, &type, sizeof *copy, signal, &promise, __func__);
    if (!copy)
        return promise;
    list_init(&copy->wait.link);
    list_init(&copy->supplier.link);
    copy->supplier.request = &copy->wait.request;
    copy->from = (struct stream_call){__func__, &any_stream, loop, from};
    copy->to = (struct stream_call){__func__, &any_stream, loop, to};
    read_next(copy);
    return promise;
}
