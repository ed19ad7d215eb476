#include "webapi/stream/unsent.h"

#include <stdlib.h>
#include <string.h>

struct block {
    struct list link;
    size_t sent, filled, capacity;
    char bytes[];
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
        *block = (struct block){.capacity = capacity};
        list_append(blocks, &block->link);
        needed -= least(needed, capacity);
    }
    return true;
}

static size_t fill(struct block *block, const char *bytes, size_t size)
{
    const size_t count = least(size, block->capacity - block->filled);
    memcpy(block->bytes + block->filled, bytes, count);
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
    *size = first->filled - first->sent;
    return first->bytes + first->sent;
}

void unsent_remove(struct unsent *unsent, size_t count)
{
    struct block *first = block_of(unsent->blocks.next);
    first->sent += count;
    unsent->size -= count;
    if (first->sent == first->filled)
        free(block_of(list_pop(&unsent->blocks)));
}

void unsent_drop(struct unsent *unsent)
{
    free_blocks(&unsent->blocks);
    unsent->size = 0;
}
