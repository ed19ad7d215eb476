#include "webapi/stream/receive_buffer.h"

#include <string.h>

#include "scheduler/seams/io.h"

/* A short read is copied, so that whoever keeps the bytes does not keep the whole buffer. The
 * shortest go to a small buffer that is used again, which spares them an allocation. */
enum {
    LEAST_LENT = RECEIVE_SIZE / 4,
    SMALL_SIZE = 256,
};

/* It holds a reference to each. */
struct receive_buffer {
    floop_result large;
    floop_result small;
};

static void free_buffer(floop *loop, void *state)
{
    (void)loop;
    const struct receive_buffer *buffer = state;
    result_release(buffer->large);
    result_release(buffer->small);
}

struct receive_buffer *receive_buffer_of(floop *loop)
{
    static const struct local_type type = {sizeof(struct receive_buffer), .finish = free_buffer};
    return local_get(loop, &type);
}

/* Returns the buffer's bytes. If the program still holds the last read, a new buffer takes the
 * place of the old one. Returns NULL with no memory. */
static char *claim(floop_result *buffer, size_t size)
{
    if (!result_is_unshared(*buffer)) {
        result_release(*buffer);
        *buffer = floop_nothing();
        if (result_resize_bytes(buffer, size))
            result_hold(*buffer);
    }
    return (char *)buffer->bytes;
}

char *receive_buffer_claim(struct receive_buffer *buffer)
{
    return claim(&buffer->large, RECEIVE_SIZE);
}

static floop_result lend(const floop_result *buffer, size_t count)
{
    ((char *)buffer->bytes)[count] = '\0';
    counted_retain(buffer->owner);
    return (floop_result){
        .type = FLOOP_BYTES, .bytes = buffer->bytes, .size = count, .owner = buffer->owner};
}

floop_result receive_buffer_take(struct receive_buffer *buffer, size_t count)
{
    char *small = count <= SMALL_SIZE ? claim(&buffer->small, SMALL_SIZE) : NULL;
    if (small) {
        memcpy(small, buffer->large.bytes, count);
        return lend(&buffer->small, count);
    }
    const floop_result copy =
        count < LEAST_LENT ? floop_bytes(buffer->large.bytes, count) : floop_nothing();
    return copy.type == FLOOP_BYTES ? result_hold(copy) : lend(&buffer->large, count);
}
