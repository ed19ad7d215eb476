#include "webapi/io/growing_bytes.h"

enum {
    LARGEST_COPIED = 512 << 10,
    LEAST_MAPPED = 33 << 20,
};

static bool resize(floop_result *buffer, size_t size)
{
    const bool is_new = !buffer->owner;
    if (!result_resize_bytes(buffer, size))
        return false;
    if (is_new)
        result_hold(*buffer);
    return true;
}

/* malloc moves a block of up to 32 MiB by copying it, and a larger one by its pages. So the sizes
 * between are skipped, which costs no memory until it is used. */
bool growing_bytes_reserve(floop_result *buffer, size_t used, size_t more)
{
    const size_t needed = used + more;
    if (needed <= buffer->size)
        return true;
    const bool skips = needed > LARGEST_COPIED && needed < LEAST_MAPPED;
    return (skips && resize(buffer, LEAST_MAPPED)) || resize(buffer, needed + used);
}

void growing_bytes_cut(floop_result *buffer, size_t size)
{
    if (!buffer->owner || resize(buffer, size))
        return;
    /* The bytes stay where they are. */
    ((char *)buffer->bytes)[size] = '\0';
    buffer->size = size;
}
