#include "webapi/stream/endings.h"

#include "scheduler/seams/io.h"

enum {
    REMEMBERED = 1024
};

struct endings {
    size_t oldest, count; /* They count every ending that was ever added. */
    size_t bytes;
    struct remembered {
        floop_id stream;
        size_t bytes;
        struct ending ending;
    } ring[REMEMBERED];
};

void ending_clear(struct ending *ending)
{
    unread_drop(&ending->unread);
    result_release(ending->error);
    ending->error = floop_nothing();
}

static void forget_oldest(struct endings *endings)
{
    struct remembered *oldest = &endings->ring[endings->oldest++ % REMEMBERED];
    endings->bytes -= oldest->bytes;
    ending_clear(&oldest->ending);
}

static void forget_all(floop *loop, void *state)
{
    (void)loop;
    struct endings *endings = state;
    while (endings->oldest < endings->count)
        forget_oldest(endings);
}

static const struct local_type endings_type = {sizeof(struct endings), .finish = forget_all};

void endings_add(floop *loop, floop_id stream, struct ending *ending)
{
    struct endings *endings = local_get(loop, &endings_type);
    if (!endings) {
        ending_clear(ending);
        return;
    }
    const size_t bytes = unread_size(&ending->unread);
    while (endings->count - endings->oldest == REMEMBERED ||
           (endings->bytes > 0 && endings->bytes + bytes > MOST_LAST_WORDS))
        forget_oldest(endings);
    endings->ring[endings->count++ % REMEMBERED] = (struct remembered){stream, bytes, *ending};
    endings->bytes += bytes;
    *ending = (struct ending){0};
}

struct ending *endings_find(floop *loop, floop_id stream)
{
    if (!stream || callback_find(loop, stream).record)
        return NULL;
    struct endings *endings = local_get(loop, &endings_type);
    for (size_t at = endings ? endings->count : 0; endings && at > endings->oldest; at--) {
        struct remembered *entry = &endings->ring[(at - 1) % REMEMBERED];
        if (entry->stream == stream)
            return &entry->ending;
    }
    return NULL;
}
