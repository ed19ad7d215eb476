/* Objects of one size that come in bursts. They are cut from large blocks, each of which goes back
 * to the kernel as it empties; malloc would be slower, and would keep the memory. */
#ifndef SCHEDULER_BASE_ARENA_H
#define SCHEDULER_BASE_ARENA_H

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include "scheduler/base/hints.h"
#include "scheduler/base/list.h"

/* A block is aligned to its size, so an object's address gives its block. */
#define ARENA_BLOCK_SIZE ((size_t)256 << 10)

struct vacancy {
    struct vacancy *next;
};

/* The objects follow this header. */
struct arena_block {
    struct vacancy *vacancies;
    size_t taken;
    char *untouched; /* the first object not handed out since the block was empty */
    bool is_full;
    struct list link;
    atomic_size_t orphans; /* It stands in for `taken` once the arena has been freed. */
};

struct arena {
    size_t object_size;
    struct vacancy *vacancies; /* a short list of objects that their blocks still count as taken */
    size_t vacancy_count;
    /* The blocks that have room come first. With `uses_malloc`, this lists the objects. */
    struct list blocks;
    size_t block_count;
    bool is_freed;
    bool uses_malloc;     /* ASan or valgrind is watching, and sees only malloc. */
    struct list reserves; /* empty blocks, kept so that a steady load maps nothing */
    size_t reserve_count;
};

enum {
    ARENA_MOST_VACANCIES = 4
};

void arena_init(struct arena *arena, size_t object_size);

/* Objects that are still taken stay valid, until each is given back. `visit`, unless NULL, is
 * called on each of them, and may give any back. It may also be called on objects that have been
 * given back, which keep all but their first word. */
void arena_free(struct arena *arena, void (*visit)(void *object));

/* Gives back an object whose arena has been freed, from any thread. */
void arena_give_orphan(void *object);

void *arena_take_from_block(struct arena *arena);
bool arena_give_to_block(struct arena *arena, void *object);

/* True if arena_take, or arena_give, has only the short list to touch. Never once it is freed. */
static ALWAYS_INLINE bool arena_takes_quickly(const struct arena *arena)
{
    return arena->vacancies;
}

static ALWAYS_INLINE bool arena_gives_quickly(const struct arena *arena)
{
    return LIKELY(arena->vacancy_count != ARENA_MOST_VACANCIES);
}

/* Returns NULL with no memory. */
static ALWAYS_INLINE void *arena_take(struct arena *arena)
{
    struct vacancy *vacancy = arena->vacancies;
    if (!arena_takes_quickly(arena))
        return arena_take_from_block(arena);
    arena->vacancies = vacancy->next;
    arena->vacancy_count--;
    return vacancy;
}

/* Returns true if that has emptied a block, which is slow. */
static ALWAYS_INLINE bool arena_give(struct arena *arena, void *object)
{
    if (!arena_gives_quickly(arena))
        return arena_give_to_block(arena, object);
    struct vacancy *vacancy = object;
    vacancy->next = arena->vacancies;
    arena->vacancies = vacancy;
    arena->vacancy_count++;
    return false;
}

#endif
