/* The arena that promises and microtasks are cut from. */
#include "scheduler/base/arena.h"

#include "support.h"

enum {
    OBJECT_SIZE = 4096,
    COUNT = 3000, /* many blocks' worth */
    STRIDE = 7,   /* shares no factor with COUNT, so it visits every object, out of order */
};

static struct arena arena;
static size_t *objects[COUNT];

static void take(size_t at)
{
    objects[at] = arena_take(&arena);
    if (!objects[at])
        abort();
    objects[at][0] = objects[at][OBJECT_SIZE / sizeof(size_t) - 1] = at;
}

static void *checked(size_t at)
{
    assert_int_equal(objects[at][0], at);
    assert_int_equal(objects[at][OBJECT_SIZE / sizeof(size_t) - 1], at);
    return objects[at];
}

static void fill(void)
{
    arena_init(&arena, OBJECT_SIZE);
    for (size_t i = 0; i < COUNT; i++)
        take(i);
}

TEST(vacancies_are_used_again_and_empty_blocks_go)
{
    fill();
    const size_t blocks = arena.block_count;
    for (size_t i = 0; i < COUNT / 2; i++)
        arena_give(&arena, checked(i * STRIDE % COUNT));
    for (size_t i = 0; i < COUNT / 2; i++)
        take(i * STRIDE % COUNT);
    assert_int_equal(arena.block_count, blocks);
    for (size_t i = 0; i < COUNT; i++)
        arena_give(&arena, checked(i * STRIDE % COUNT));
    assert_true(arena.block_count <= ARENA_MOST_VACANCIES);
    arena_free(&arena, NULL);
}

TEST(objects_outlive_their_pool)
{
    fill();
    arena_free(&arena, NULL);
    for (size_t i = 0; i < COUNT; i += 2) {
        arena_give(&arena, checked(i));
        arena_give_orphan(checked(i + 1));
    }
}
