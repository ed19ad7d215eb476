#include "webapi/stream/unsent.h"

#include <stdlib.h>
#include <string.h>

#include "scheduler/platform/pages.h"
#include "webapi/io/litter.h"
#include "webapi/web.h"

enum {
    /* Fewer bytes than this are copied even if they could be shared, so that many small writes
     * still become few large ones. */
    LEAST_SHARED = 4 << 10,
    /* Past this much of a queue, blocks come from the system. malloc would keep them as they were
     * freed, and then give them all back in one long call. */
    MOST_FROM_MALLOC = 4 * LARGEST_BLOCK
};

/* A block of shared bytes is full from the start, and has no `room`. */
struct block {
    struct list link;
    size_t sent, filled, capacity;
    const char *bytes;
    struct floop_counted *owner;
    bool is_mapped;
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

/* `ahead` bytes will be sent before this block's. */
static struct block *make_block(size_t capacity, size_t ahead)
{
    const bool is_mapped = ahead >= MOST_FROM_MALLOC && !memory_is_checked();
    const size_t size = sizeof(struct block) + capacity;
    struct block *block = is_mapped ? pages_map(size, PAGES_ON_DEMAND) : malloc(size);
    if (block)
        *block = (struct block){.capacity = capacity, .bytes = block->room, .is_mapped = is_mapped};
    return block;
}

/* Returns the block's reference to an owner, if it has one. */
static struct floop_counted *free_block(struct block *block)
{
    struct floop_counted *owner = block->owner;
    if (block->is_mapped)
        pages_unmap(block, sizeof *block + block->capacity);
    else
        free(block);
    return owner;
}

void unsent_init(struct unsent *unsent)
{
    list_init(&unsent->blocks);
    unsent->size = 0;
}

/* Makes blocks for `needed` bytes that follow `queued` others. Blocks grow with the queue, so that
 * many small writes become few large ones. */
static bool make_blocks(struct list *blocks, size_t needed, size_t queued)
{
    for (size_t made = 0; made < needed;) {
        const size_t wanted = least(needed - made, LARGEST_BLOCK) + least(queued, LARGEST_BLOCK);
        struct block *block = make_block(least(wanted, LARGEST_BLOCK), queued + made);
        if (!block) {
            for (struct list *link; (link = list_pop(blocks));)
                free_block(block_of(link));
            return false;
        }
        list_append(blocks, &block->link);
        made += block->capacity;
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
    if (!make_blocks(&added, size - least(size, room), unsent->size))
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

struct floop_counted *unsent_remove(struct unsent *unsent, size_t count)
{
    struct block *first = block_of(unsent->blocks.next);
    first->sent += count;
    unsent->size -= count;
    return first->sent == first->filled ? free_block(block_of(list_pop(&unsent->blocks))) : NULL;
}

static size_t drop_block(floop *loop, struct list *link)
{
    struct block *block = block_of(link);
    const size_t size = block->bytes == block->room ? block->capacity : 0;
    release_as_hook(loop, free_block(block));
    return size;
}

void unsent_drop(struct unsent *unsent, floop *loop)
{
    unsent->size = 0;
    litter_clear(loop, &unsent->blocks, drop_block);
}
