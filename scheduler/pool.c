#include "scheduler/pool.h"

#include "scheduler/checkers.h"
#include "scheduler/linux/pages.h"

enum {
    HEADER_SIZE = 64,
    /* Past this many blocks a burst is under way, and huge pages make first touches far cheaper. */
    SMALL_PAGE_BLOCKS = 4,
};

_Static_assert(sizeof(struct pool_block) <= HEADER_SIZE, "objects must not overlap the header");

static struct pool_block *block_of(void *object)
{
    return (void *)((char *)object - (uintptr_t)object % POOL_BLOCK_SIZE);
}

void pool_init(struct pool *pool, size_t object_size)
{
    *pool = (struct pool){.object_size = object_size, .uses_malloc = memory_is_checked()};
    if (pool->uses_malloc)
        pool->vacancy_count = POOL_MOST_VACANCIES;
    list_init(&pool->blocks);
}

static struct pool_block *add_block(struct pool *pool)
{
    struct pool_block *block = pool->reserve;
    if (!block)
        block = pages_map_aligned(POOL_BLOCK_SIZE, pool->block_count >= SMALL_PAGE_BLOCKS);
    if (!block)
        return NULL;
    *block = (struct pool_block){.untouched = (char *)block + HEADER_SIZE};
    list_prepend(&pool->blocks, &block->link);
    pool->block_count++;
    pool->reserve = NULL;
    return block;
}

static void remove_block(struct pool *pool, struct pool_block *block)
{
    list_remove(&block->link);
    pool->block_count--;
    if (pool->reserve)
        pages_unmap(block, POOL_BLOCK_SIZE);
    else
        pool->reserve = block;
}

void *pool_take_from_block(struct pool *pool)
{
    if (UNLIKELY(pool->uses_malloc))
        return malloc(pool->object_size);
    struct pool_block *block = CONTAINER_OF(pool->blocks.next, struct pool_block, link);
    if (UNLIKELY(list_is_empty(&pool->blocks) || block->is_full))
        block = add_block(pool);
    if (UNLIKELY(!block))
        return NULL;
    void *object = block->vacancies;
    if (object) {
        block->vacancies = block->vacancies->next;
    } else {
        object = block->untouched;
        block->untouched += pool->object_size;
    }
    if (UNLIKELY(HEADER_SIZE + (++block->taken + 1) * pool->object_size > POOL_BLOCK_SIZE)) {
        block->is_full = true;
        list_remove(&block->link);
        list_append(&pool->blocks, &block->link);
    }
    return object;
}

void pool_give_to_block(struct pool *pool, void *object)
{
    if (UNLIKELY(pool->is_freed || pool->uses_malloc)) {
        pool_give_orphan(object);
        return;
    }
    struct pool_block *block = block_of(object);
    struct vacancy *vacancy = object;
    vacancy->next = block->vacancies;
    block->vacancies = vacancy;
    if (UNLIKELY(--block->taken == 0)) {
        remove_block(pool, block);
    } else if (UNLIKELY(block->is_full)) {
        block->is_full = false;
        list_remove(&block->link);
        list_prepend(&pool->blocks, &block->link);
    }
}

void pool_free(struct pool *pool)
{
    while (pool->vacancies)
        pool_give_to_block(pool, pool_take(pool));
    if (pool->reserve)
        pages_unmap(pool->reserve, POOL_BLOCK_SIZE);
    LIST_FOR_EACH (link, &pool->blocks) {
        struct pool_block *block = CONTAINER_OF(link, struct pool_block, link);
        atomic_init(&block->orphans, block->taken);
    }
    pool->is_freed = true;
    pool->vacancy_count = POOL_MOST_VACANCIES; /* so that none is kept any more */
}

void pool_give_orphan(void *object)
{
    if (memory_is_checked())
        free(object);
    else if (atomic_fetch_sub(&block_of(object)->orphans, 1) == 1)
        pages_unmap(block_of(object), POOL_BLOCK_SIZE);
}
