#include "scheduler/base/arena.h"

#include "scheduler/platform/pages.h"

enum {
    HEADER_SIZE = 64,
    /* Past this many blocks a burst is under way, and huge pages make first touches far cheaper. */
    SMALL_PAGE_BLOCKS = 4,
};

_Static_assert(sizeof(struct arena_block) <= HEADER_SIZE, "objects must not overlap the header");

static struct arena_block *block_of(void *object)
{
    return (void *)((char *)object - (uintptr_t)object % ARENA_BLOCK_SIZE);
}

void arena_init(struct arena *arena, size_t object_size)
{
    *arena = (struct arena){.object_size = object_size, .uses_malloc = memory_is_checked()};
    if (arena->uses_malloc)
        arena->vacancy_count = ARENA_MOST_VACANCIES;
    list_init(&arena->blocks);
}

static struct arena_block *add_block(struct arena *arena)
{
    struct arena_block *block = arena->reserve;
    if (!block)
        block = pages_map_aligned(ARENA_BLOCK_SIZE, arena->block_count >= SMALL_PAGE_BLOCKS);
    if (!block)
        return NULL;
    *block = (struct arena_block){.untouched = (char *)block + HEADER_SIZE};
    list_prepend(&arena->blocks, &block->link);
    arena->block_count++;
    arena->reserve = NULL;
    return block;
}

static void remove_block(struct arena *arena, struct arena_block *block)
{
    list_remove(&block->link);
    arena->block_count--;
    if (arena->reserve)
        pages_unmap(block, ARENA_BLOCK_SIZE);
    else
        arena->reserve = block;
}

void *arena_take_from_block(struct arena *arena)
{
    if (UNLIKELY(arena->uses_malloc))
        return malloc(arena->object_size);
    struct arena_block *block = CONTAINER_OF(arena->blocks.next, struct arena_block, link);
    if (UNLIKELY(list_is_empty(&arena->blocks) || block->is_full))
        block = add_block(arena);
    if (UNLIKELY(!block))
        return NULL;
    void *object = block->vacancies;
    if (object) {
        block->vacancies = block->vacancies->next;
    } else {
        object = block->untouched;
        block->untouched += arena->object_size;
    }
    if (UNLIKELY(HEADER_SIZE + (++block->taken + 1) * arena->object_size > ARENA_BLOCK_SIZE)) {
        block->is_full = true;
        list_remove(&block->link);
        list_append(&arena->blocks, &block->link);
    }
    return object;
}

void arena_give_to_block(struct arena *arena, void *object)
{
    if (UNLIKELY(arena->is_freed || arena->uses_malloc)) {
        arena_give_orphan(object);
        return;
    }
    struct arena_block *block = block_of(object);
    struct vacancy *vacancy = object;
    vacancy->next = block->vacancies;
    block->vacancies = vacancy;
    if (UNLIKELY(--block->taken == 0)) {
        remove_block(arena, block);
    } else if (UNLIKELY(block->is_full)) {
        block->is_full = false;
        list_remove(&block->link);
        list_prepend(&arena->blocks, &block->link);
    }
}

void arena_free(struct arena *arena)
{
    while (arena->vacancies)
        arena_give_to_block(arena, arena_take(arena));
    if (arena->reserve)
        pages_unmap(arena->reserve, ARENA_BLOCK_SIZE);
    LIST_FOR_EACH (link, &arena->blocks) {
        struct arena_block *block = CONTAINER_OF(link, struct arena_block, link);
        atomic_init(&block->orphans, block->taken);
    }
    arena->is_freed = true;
    arena->vacancy_count = ARENA_MOST_VACANCIES; /* A full list keeps no more objects. */
}

void arena_give_orphan(void *object)
{
    if (memory_is_checked())
        free(object);
    else if (atomic_fetch_sub(&block_of(object)->orphans, 1) == 1)
        pages_unmap(block_of(object), ARENA_BLOCK_SIZE);
}
