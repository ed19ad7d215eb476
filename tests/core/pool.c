/* The pool that promises and microtasks are cut from. */
#include "scheduler/pool.h"

#include "support.h"

enum {
    OBJECT_SIZE = 4096,
    COUNT = 3000, /* several blocks' worth */
    STRIDE = 7,   /* shares no factor with COUNT, so it visits every object, out of order */
};

static struct pool pool;
static size_t *objects[COUNT];

static void take(size_t at)
{
    objects[at] = pool_take(&pool);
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
    pool_init(&pool, OBJECT_SIZE);
    for (size_t i = 0; i < COUNT; i++)
        take(i);
}

TEST(vacancies_are_used_again_and_empty_blocks_go)
{
    fill();
    const size_t blocks = pool.block_count;
    for (size_t i = 0; i < COUNT / 2; i++)
        pool_give(&pool, checked(i * STRIDE % COUNT));
    for (size_t i = 0; i < COUNT / 2; i++)
        take(i * STRIDE % COUNT);
    assert_int_equal(pool.block_count, blocks);
    for (size_t i = 0; i < COUNT; i++)
        pool_give(&pool, checked(i * STRIDE % COUNT));
    assert_true(pool.block_count <= 1);
    pool_free(&pool);
}

TEST(objects_outlive_their_pool)
{
    fill();
    pool_free(&pool);
    for (size_t i = 0; i < COUNT; i += 2) {
        pool_give(&pool, checked(i));
        pool_give_orphan(checked(i + 1));
    }
}
