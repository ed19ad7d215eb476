#include "webapi/stream/unsent.h"

#include <stdlib.h>
#include <string.h>

#include "webapi/web.h"

/* Fewer bytes than this are copied even if they could be shared, so that many small writes still
 * become few large ones. */
enum {
    LEAST_SHARED = 4 << 10
};

/* A block of shared bytes is full from the start, and has no `room`. */
struct block {
    struct list link;
    size_t sent, filled, capacity;
    const char *bytes;
    struct floop_counted *owner;
    char room[];
};

static struct block *block_of(struct list *link)
{
    return CONTAINER_OF(link, struct block, link);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void free_blocks(struct list *blocks)
{
    for (struct list *link; (link = list_pop(blocks));)
        free(block_of(link));
}

void unsent_init(struct unsent *unsent)
{
    list_init(&unsent->blocks);
    unsent->size = 0;
}

/* Makes blocks for `needed` bytes. The last has room for `spare` more, if it may be so large. */
static bool make_blocks(struct list *blocks, size_t needed, size_t spare)
{
    while (needed > 0) {
        const size_t capacity = least(needed + spare, LARGEST_BLOCK);
        struct block *block = malloc(sizeof *block + capacity);
        if (!block) {
            free_blocks(blocks);
            return false;
        }
        *block = (struct block){.capacity = capacity, .bytes = block->room};
        list_append(blocks, &block->link);
        needed -= least(needed, capacity);
    }
    return true;
}

static size_t fill(struct block *block, const char *bytes, size_t size)
{
    const size_t count = least(size, block->capacity - block->filled);
    if (count > 0)
        memcpy(block->room + block->filled, bytes, count);
    block->filled += count;
    return count;
}

bool unsent_add(struct unsent *unsent, const char *bytes, size_t size)
{
    const bool has_block = unsent->size > 0;
    struct block *last = has_block ? block_of(unsent->blocks.prev) : NULL;
    const size_t room = has_block ? last->capacity - last->filled : 0;
    struct list added;
    list_init(&added);
    /* Blocks grow with the queue, so that many small writes become few large ones. */
    if (!make_blocks(&added, size - least(size, room), least(unsent->size, LARGEST_BLOCK)))
        return false;
    size_t done = has_block ? fill(last, bytes, size) : 0;
    for (struct list *link; (link = list_pop(&added));) {
        done += fill(block_of(link), bytes + done, size - done);
        list_append(&unsent->blocks, link);
    }
    unsent->size += size;
    return true;
}

bool unsent_share(struct unsent *unsent, const char *bytes, size_t size,
                  struct floop_counted *owner)
{
    if (size < LEAST_SHARED)
        return unsent_add(unsent, bytes, size);
    struct block *block = size <= SIZE_MAX - unsent->size ? malloc(sizeof *block) : NULL;
    if (!block)
        return false;
    *block = (struct block){.filled = size, .capacity = size, .bytes = bytes, .owner = owner};
    counted_retain(owner);
    list_append(&unsent->blocks, &block->link);
    unsent->size += size;
    return true;
}

void unsent_move(struct unsent *unsent, struct unsent *from)
{
    for (struct list *link; (link = list_pop(&from->blocks));)
        list_append(&unsent->blocks, link);
    unsent->size += from->size;
    from->size = 0;
}

const char *unsent_first(const struct unsent *unsent, size_t *size)
{
    const struct block *first = block_of(unsent->blocks.next);
    *size = least(first->filled - first->sent, LARGEST_BLOCK);
    return first->bytes + first->sent;
}

/* Frees the first block, and returns its reference to an owner. */
static struct floop_counted *free_first(struct unsent *unsent)
{
    struct block *first = block_of(list_pop(&unsent->blocks));
    struct floop_counted *owner = first->owner;
    free(first);
    return owner;
}

struct floop_counted *unsent_remove(struct unsent *unsent, size_t count)
{
    struct block *first = block_of(unsent->blocks.next);
    first->sent += count;
    unsent->size -= count;
    return first->sent == first->filled ? free_first(unsent) : NULL;
}

void unsent_drop(struct unsent *unsent, floop *loop)
{
    unsent->size = 0;
    while (!list_is_empty(&unsent->blocks))
        release_as_hook(loop, free_first(unsent));
}
