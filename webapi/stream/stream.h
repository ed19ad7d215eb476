/* A stream: bytes that come and go through a transport, such as a socket, with one set of events,
 * reads and back-pressure for all. stream.c has its life, reading.c and writing.c its two ways. */
#ifndef WEBAPI_STREAM_STREAM_H
#define WEBAPI_STREAM_STREAM_H

#include "scheduler/platform/channel.h"
#include "webapi/io/request.h"
#include "webapi/io/source.h"
#include "webapi/stream/endings.h"
#include "webapi/stream/unsent.h"

struct stream;

/* What messages call a stream, such as "the connection to 127.0.0.1:80". */
struct stream_label {
    char text[160];
};

struct stream_label stream_label_format(const char *format, ...) FLOOP_PRINTF(1, 2);

/* A transport. Events and directions are bits of enum channel_event. The first three calls return
 * what channel.h's do, and are NULL for a way that the transport does not go. If one of them knows
 * better words for its error, it stores them with stream_note_error. */
struct stream_type {
    struct source_type source; /* Make it with STREAM_SOURCE_TYPE. */
    ptrdiff_t (*read)(struct stream *stream, char *bytes, size_t room);
    /* If this is NULL, the end is not noticed while nobody reads. */
    ptrdiff_t (*peek)(const struct stream *stream);
    ptrdiff_t (*write)(struct stream *stream, const char *bytes, size_t size);
    /* Asks for stream_on_ready whenever one of `events` holds. It may be NULL. */
    void (*watch)(struct stream *stream, unsigned events);
    /* Ends our side. After -EAGAIN it is called again, once the stream is writable. */
    int (*shut_down)(struct stream *stream);
    void (*close)(struct stream *stream);
    struct stream_label (*label)(const struct stream *stream);
    /* `write` gets only bytes that are queued, and after -EAGAIN it gets the same ones again. So it
     * can send them in the background, and count them once they have gone. */
    bool writes_in_background;
};

extern const char *const stream_events[];
source_fn stream_run, stream_on_listener_added, stream_on_id_ended;

#define STREAM_SOURCE_TYPE(name)                                                             \
    {                                                                                        \
        name, stream_events, false, stream_run, stream_on_listener_added, stream_on_id_ended \
    }

/* It stands for every type of stream in source_require and source_find. */
extern const struct source_type any_stream;

enum stream_stage {
    STREAM_OPEN,
    STREAM_FAILED,  /* The transport is closed, and "error" is yet to fire. */
    STREAM_CLOSING, /* The transport is closed, and "close" is yet to fire. */
};

/* A stream is the first member of a larger struct, its owner. */
struct stream {
    struct source source;
    struct ending ending;
    uint64_t taken;    /* how many bytes the transport has given */
    struct list reads; /* stream_waits, the oldest first */
    struct unsent unsent;
    struct list flushes, finishes; /* stream_waits */
    struct list suppliers;

    /* The small fields lie together, since a server may have very many streams. */
    enum stream_stage stage : 8;
    unsigned directions : 8;
    unsigned watched : 8;
    bool keeps_ending; /* The ending is to be remembered once the id has ended. */

    bool is_readable;
    bool is_paused;
    bool may_hear_lines; /* It has had a "line" listener. */
    /* The program reads by promises, so the end is not taken until it reads again or ends our
     * side. */
    bool is_pulled;
    bool is_spent; /* The transport has no more to give. */
    bool peer_has_ended;

    bool is_writable;
    bool is_half_open;
    bool is_ending; /* Our side is to end once nothing is unsent. */
    bool has_ended;
};

/* A read, flush or finish that is under way. */
struct stream_wait {
    struct request request;
    struct list link;
    enum piece_kind kind;
    /* It gets the outcome, which it only borrows. If it is NULL, the request finishes with that. */
    void (*take)(struct stream_wait *wait, floop_result outcome);
};

/* A request that has more to write to a stream, and rejects once the stream can take no more. */
struct stream_supplier {
    struct list link;
    struct request *request;
};

static inline struct stream *stream_of(struct source *source)
{
    return CONTAINER_OF(source, struct stream, source);
}

static inline const struct stream_type *stream_type_of(const struct stream *stream)
{
    return (const struct stream_type *)stream->source.type;
}

static inline bool stream_is_broken(const struct stream *stream)
{
    return stream->ending.error.error != 0;
}

/* Makes a zeroed owner of `size` bytes, or fails naming `call`. */
void *stream_open(floop *loop, const struct stream_type *type, size_t size, unsigned directions,
                  const char *call);

/* For a new stream whose directions were not known yet. */
void stream_set_directions(struct stream *stream, unsigned directions);

/* From now on the stream keeps the loop alive only once it has a listener. */
void stream_await_listener(struct stream *stream);

/* For the transport: one of `events` may hold now. */
void stream_on_ready(struct stream *stream, unsigned events);

/* Adds to, or takes from, what the transport watches for. */
void stream_watch(struct stream *stream, unsigned events, bool watching);

/* These keep the stream's error, unless it has one. The second makes the words itself. */
void stream_note_error(struct stream *stream, floop_result error);
void stream_note_code(struct stream *stream, int code);

/* Closes an open stream abruptly: with its error, if it is broken. */
void stream_destroy(struct stream *stream);

void stream_close_if_both_have_ended(struct stream *stream);

/* True if the program has a listener for the stream's bytes. */
bool stream_is_heard(const struct stream *stream);

/* Gives a wait its outcome, and takes it off its list. */
void stream_wait_settle(struct stream_wait *wait, floop_result outcome);
void stream_waits_settle(struct list *waits, floop_result outcome);

static inline struct stream_wait *stream_first_wait(const struct list *waits)
{
    return list_is_empty(waits) ? NULL : CONTAINER_OF(waits->next, struct stream_wait, link);
}

#endif
