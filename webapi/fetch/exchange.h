/* Sends a fetch's request and gathers the final answer, through any redirects. libcurl/ implements
 * this, and in a page web/ does. */
#ifndef WEBAPI_FETCH_EXCHANGE_H
#define WEBAPI_FETCH_EXCHANGE_H

#include "webapi/fetch/body.h"
#include "webapi/fetch/request.h"

enum {
    MOST_EXCHANGES = 10000, /* in flight on one loop */
    MOST_PLACES = 256,      /* for those of them that use a connection */
};

static inline int fail_as_too_many(void)
{
    return floop_fail(FLOOP_ELIMIT, "%d fetches are already in flight", MOST_EXCHANGES);
}

struct exchange;

struct exchange_owner {
    floop *loop;
    floop_id id;
    struct request *request;
    const floop_signal *signal; /* Once it has aborted, no request is sent. It may be NULL. */
    bool keeps_place; /* It counts as in flight until exchange_stop, even after its end. */
    /* This one must call neither the exchange nor the program. */
    void (*count)(void *self, floop_fetch_progress counts);
    /* A streamed answer's headers have arrived, or more of its body. Returns 0, or sets the last
     * error. */
    int (*news)(void *self);
    /* The whole answer has arrived, or else `error` is the last error. It may free the exchange. */
    void (*end)(void *self, int error);
    void *self;
};

/* Checks and copies the URL and the options that say how to reach it. Returns 0, or sets the last
 * error. `*opened` is the caller's to free either way, and may be NULL. */
int exchange_open(struct exchange **opened, const struct exchange_owner *owner, const char *url,
                  const floop_fetch_options *options);

/* Returns 0, or sets the last error. */
int exchange_send(struct exchange *exchange);

/* After this, the owner hears no more. NULL is harmless to both. */
void exchange_stop(struct exchange *exchange);
void exchange_free(struct exchange *exchange);

void exchange_pause(struct exchange *exchange, bool paused);

/* Lets it go on without taking a connection from the others, since it may never end. */
void exchange_give_up_place(struct exchange *exchange);

/* The rest is for when the headers have arrived. */

int exchange_status(const struct exchange *exchange);

struct header_cursor {
    const char *name;
    const char *value; /* It need not end with a NUL. */
    size_t value_length;
    void *place;
};

/* Moves a cursor on, or a zeroed one to the first header. Returns false after the last. */
bool exchange_next_header(const struct exchange *exchange, struct header_cursor *header);

/* What has arrived. The owner may take the bytes, and leave another buffer in their place. */
struct body *exchange_body(struct exchange *exchange);

/* Undoes the encoding of a streamed body. It does not depend on the exchange. */
struct decoder {
    /* Takes what it needs of the `*size` bytes at `input`, and leaves that number in `*size`.
     * Returns how many bytes it made, which may be 0, or sets the last error. */
    ptrdiff_t (*run)(struct decoder *decoder, const char *input, size_t *size, char *output,
                     size_t room);
    /* For when there is no more input. Returns 0, or sets the last error if some is missing. */
    int (*check_end)(const struct decoder *decoder);
    void (*free)(struct decoder *decoder);
};

/* Stores NULL if the bytes are to be read as they are. Returns false if there is no memory. */
bool exchange_make_decoder(const struct exchange *exchange, struct decoder **decoder);

#endif
