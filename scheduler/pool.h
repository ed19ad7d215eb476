/* Objects of one size that come in bursts. They are cut from large blocks, each of which goes back
 * to the kernel as it empties; malloc would be slower, and would keep the memory. */
#ifndef SCHEDULER_POOL_H
#define SCHEDULER_POOL_H

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include "scheduler/hints.h"
#include "scheduler/list.h"

/* A block is aligned to its size, so an object's address gives its block. */
#define POOL_BLOCK_SIZE ((size_t)2 << 20)

struct vacancy {
    struct vacancy *next;
};

/* The objects follow this header. */
struct pool_block {
    struct vacancy *vacancies;
    size_t taken;
    char *untouched; /* the first object not handed out since the block was empty */
    bool is_full;
    struct list link;
    atomic_size_t orphans; /* stands in for `taken` once the pool has gone */
};

struct pool {
    size_t object_size;
    struct vacancy *vacancies; /* a short list of objects that their blocks still count as taken */
    size_t vacancy_count;
    struct list blocks; /* those with room come first */
    size_t block_count;
    bool is_freed;
    bool uses_malloc;           /* for a memory checker's sake */
    struct pool_block *reserve; /* empty, and kept so that a steady load maps nothing */
};

enum {
    POOL_MOST_VACANCIES = 4
};

void pool_init(struct pool *pool, size_t object_size);

/* Objects that are still taken stay valid, until each is given back. */
void pool_free(struct pool *pool);

/* Gives back an object whose pool has been freed, from any thread. */
void pool_give_orphan(void *object);

void *pool_take_from_block(struct pool *pool);
void pool_give_to_block(struct pool *pool, void *object);

/* NULL with no memory. */
static ALWAYS_INLINE void *pool_take(struct pool *pool)
{
    struct vacancy *vacancy = pool->vacancies;
    if (!vacancy)
        return pool_take_from_block(pool);
    pool->vacancies = vacancy->next;
    pool->vacancy_count--;
    return vacancy;
}

static ALWAYS_INLINE void pool_give(struct pool *pool, void *object)
{
    if (pool->vacancy_count == POOL_MOST_VACANCIES) {
        pool_give_to_block(pool, object);
    } else {
        struct vacancy *vacancy = object;
        vacancy->next = pool->vacancies;
        pool->vacancies = vacancy;
        pool->vacancy_count++;
    }
}

#endif
