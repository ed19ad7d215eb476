#include "scheduler/base/arena.h"

#include "scheduler/platform/pages.h"

enum {
    HEADER_SIZE = 64,
    MOST_RESERVES = 8
};

/* What malloc gives for one object. */
struct lone_object {
    struct list link;
    max_align_t bytes[];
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
    list_init(&arena->reserves);
}

static struct arena_block *find_empty_block(struct arena *arena)
{
    struct list *link = list_pop(&arena->reserves);
    if (link) {
        arena->reserve_count--;
        return CONTAINER_OF(link, struct arena_block, link);
    }
    /* A second block means that a burst is under way. */
    return pages_map_aligned(ARENA_BLOCK_SIZE,
                             arena->block_count > 0 ? PAGES_AT_ONCE : PAGES_ON_DEMAND);
}

static struct arena_block *add_block(struct arena *arena)
{
    struct arena_block *block = find_empty_block(arena);
    if (!block)
        return NULL;
    *block = (struct arena_block){.untouched = (char *)block + HEADER_SIZE};
    list_prepend(&arena->blocks, &block->link);
    arena->block_count++;
    return block;
}

static void remove_block(struct arena *arena, struct arena_block *block)
{
    list_remove(&block->link);
    arena->block_count--;
    if (arena->reserve_count == MOST_RESERVES) {
        pages_unmap(block, ARENA_BLOCK_SIZE);
    } else {
        list_prepend(&arena->reserves, &block->link);
        arena->reserve_count++;
    }
}

static void *take_lone(struct arena *arena)
{
    struct lone_object *lone = malloc(sizeof *lone + arena->object_size);
    if (!lone)
        return NULL;
    list_append(&arena->blocks, &lone->link);
    return lone->bytes;
}

void *arena_take_from_block(struct arena *arena)
{
    if (UNLIKELY(arena->uses_malloc))
        return take_lone(arena);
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

bool arena_give_to_block(struct arena *arena, void *object)
{
    if (UNLIKELY(arena->is_freed || arena->uses_malloc)) {
        arena_give_orphan(object);
        return false;
    }
    struct arena_block *block = block_of(object);
    struct vacancy *vacancy = object;
    vacancy->next = block->vacancies;
    block->vacancies = vacancy;
    if (UNLIKELY(--block->taken == 0)) {
        remove_block(arena, block);
        return true;
    }
    if (UNLIKELY(block->is_full)) {
        block->is_full = false;
        list_remove(&block->link);
        list_prepend(&arena->blocks, &block->link);
    }
    return false;
}

static void drop_orphan_of(struct arena_block *block)
{
    if (atomic_fetch_sub(&block->orphans, 1) == 1)
        pages_unmap(block, ARENA_BLOCK_SIZE);
}

static void free_blocks(struct arena *arena, void (*visit)(void *object))
{
    /* The one orphan too many keeps a block until it has been visited. */
    LIST_FOR_EACH (link, &arena->blocks) {
        struct arena_block *block = CONTAINER_OF(link, struct arena_block, link);
        atomic_init(&block->orphans, block->taken + 1);
    }
    for (struct list *link; (link = list_pop(&arena->blocks));) {
        struct arena_block *block = CONTAINER_OF(link, struct arena_block, link);
        for (char *object = (char *)block + HEADER_SIZE; visit && object < block->untouched;
             object += arena->object_size)
            visit(object);
        drop_orphan_of(block);
    }
}

void arena_free(struct arena *arena, void (*visit)(void *object))
{
    while (arena->vacancies)
        arena_give_to_block(arena, arena_take(arena));
    while (arena->reserve_count > 0)
        pages_unmap(find_empty_block(arena), ARENA_BLOCK_SIZE);
    arena->is_freed = true;
    arena->vacancy_count = ARENA_MOST_VACANCIES; /* A full list keeps no more objects. */
    if (!arena->uses_malloc)
        free_blocks(arena, visit);
    for (struct list *link; (link = list_pop(&arena->blocks));) {
        if (visit)
            visit(CONTAINER_OF(link, struct lone_object, link)->bytes);
    }
}

void arena_give_orphan(void *object)
{
    if (memory_is_checked()) {
        struct lone_object *lone = CONTAINER_OF(object, struct lone_object, bytes);
        list_remove(&lone->link);
        free(lone);
    } else {
        drop_orphan_of(block_of(object));
    }
}
