#include "shortage.h"

/* Only a scene that repeats itself asks for more than this. */
enum {
    EACH_IN_TURN = 150
};

static enum heap_failure chosen_failure;
static floop_limit chosen_limit;
static size_t chosen_value;
static floop *limited_loop;

static floop *refuse_memory(long nth, const floop_options *options)
{
    heap_fail(nth, chosen_failure);
    return floop_create(options);
}

static bool grant_memory(void)
{
    const bool was_refused = heap_usage().failures > 0;
    heap_fail(0, HEAP_FAIL_ONE);
    return was_refused;
}

static bool is_lack_of_memory(int code, const char *message)
{
    return code == FLOOP_ENOMEM;
}

struct hardship lack_of_memory(enum heap_failure failure)
{
    chosen_failure = failure;
    return (struct hardship){
        .name = failure == HEAP_FAIL_ONE ? "one allocation refused" : "no more memory",
        .each_in_turn = EACH_IN_TURN,
        .begin = refuse_memory,
        .end = grant_memory,
        .explains = is_lack_of_memory,
    };
}

void sweep_memory(const struct scene *scenes, enum heap_failure failure)
{
    const struct hardship hardship = lack_of_memory(failure);
    assert_true(sweep(scenes, &hardship) > 0);
}

void share_limit(floop *loop)
{
    if (limited_loop)
        assert_ok(floop_set_limit(loop, chosen_limit, chosen_value));
}

static floop *lower_limit(long nth, const floop_options *options)
{
    limited_loop = floop_create(options);
    chosen_value = (size_t)nth;
    share_limit(limited_loop);
    return limited_loop;
}

static bool restore_limit(void)
{
    if (limited_loop)
        assert_ok(floop_set_limit(limited_loop, chosen_limit, 0));
    limited_loop = NULL;
    return false;
}

static bool is_limit(int code, const char *message)
{
    return code == FLOOP_ELIMIT;
}

void sweep_limit(const struct scene *scenes, floop_limit limit)
{
    char name[32];
    snprintf(name, sizeof name, "limit %d", (int)limit);
    chosen_limit = limit;
    const struct hardship hardship = {
        .name = name,
        .each_in_turn = EACH_IN_TURN,
        .begin = lower_limit,
        .end = restore_limit,
        .explains = is_limit,
    };
    assert_true(sweep(scenes, &hardship) > 0);
}
