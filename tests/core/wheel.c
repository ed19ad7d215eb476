/* The deadline wheel against a naive twin: an array that is searched for its least element. */
#include "scheduler/records/wheel.h"

#include <stdlib.h>

#include "support.h"

enum {
    CAPACITY = 600
};

struct twins {
    struct slab slab;
    struct wheel wheel;
    struct callback waiting[CAPACITY]; /* oldest first */
    size_t count;
    nanos now;
    uint32_t sequence;
    uint64_t random;
};

static struct twins twins;

static void begin(uint64_t seed, uint32_t first_sequence)
{
    twins = (struct twins){.random = seed, .sequence = first_sequence};
    assert_true(slab_init(&twins.slab));
}

static uint64_t random_below(uint64_t bound)
{
    twins.random = twins.random * 6364136223846793005U + 1442695040888963407U;
    return bound ? (twins.random >> 11) % bound : 0;
}

/* Each order of magnitude up to 2^bits is as likely as any other. */
static nanos random_span(unsigned bits)
{
    return (nanos)random_below((uint64_t)1 << random_below(bits + 1));
}

static struct callback add_to_wheel(nanos deadline)
{
    const struct callback timer = slab_take(&twins.slab);
    if (!timer.record)
        abort();
    timer.record->deadline = deadline;
    timer.record->sequence = twins.sequence++;
    timer.record->live = true;
    wheel_add_after(&twins.wheel, &twins.slab, timer, deadline - twins.now);
    return timer;
}

static void add(nanos deadline)
{
    if (twins.count < CAPACITY)
        twins.waiting[twins.count++] = add_to_wheel(deadline);
}

static struct callback forget(size_t at)
{
    const struct callback timer = twins.waiting[at];
    for (twins.count--; at < twins.count; at++)
        twins.waiting[at] = twins.waiting[at + 1];
    timer.record->live = false;
    return timer;
}

static void cancel(size_t at)
{
    const struct callback timer = forget(at);
    if (at % 2 && wheel_can_drop(&twins.wheel, timer.record))
        wheel_drop(&twins.wheel, &twins.slab, timer);
    else
        wheel_cancel(&twins.wheel, &twins.slab, timer);
}

static nanos deadline_at(size_t at)
{
    return at < twins.count ? twins.waiting[at].record->deadline : NEVER;
}

static size_t naive_first(void)
{
    size_t first = 0;
    for (size_t at = 1; at < twins.count; at++)
        if (deadline_at(at) < deadline_at(first))
            first = at;
    return first;
}

static nanos soonest(void)
{
    return wheel_soonest(&twins.wheel, &twins.slab);
}

/* One call of wheel_take. Returns whether there may be more to take. */
static bool take_step(void)
{
    const size_t first = naive_first();
    assert_true(soonest() <= deadline_at(first));
    const struct callback taken = wheel_take(&twins.wheel, &twins.slab, twins.now);
    if (!taken.record)
        return soonest() <= twins.now;
    assert_true(deadline_at(first) <= twins.now);
    assert_int_equal(taken.slot, twins.waiting[first].slot);
    slab_give(&twins.slab, forget(first));
    return true;
}

static void take_all_that_are_due(void)
{
    while (take_step())
        continue;
    assert_true(deadline_at(naive_first()) > twins.now);
}

static void drain_and_end(void)
{
    while (twins.count > 0) {
        twins.now = nanos_max(twins.now, soonest());
        take_all_that_are_due();
    }
    assert_int_equal(soonest(), NEVER);
    assert_int_equal(twins.wheel.count, 0);
    size_t spares = 0;
    for (const struct record *spare = twins.slab.spares; spare; spare = spare->next_spare)
        spares++;
    assert_int_equal(twins.slab.chunks[0].taken, spares + 1); /* Slot 0 is always taken. */
    slab_free(&twins.slab);
}

static void random_step(unsigned bits)
{
    const uint64_t choice = random_below(20);
    if (choice < 8) {
        add(twins.now + random_span(bits));
    } else if (choice < 11 && twins.count > 0) {
        add(nanos_max(twins.now, deadline_at(random_below(twins.count))));
    } else if (choice < 14 && twins.count > 0) {
        cancel(choice == 11 ? naive_first() : random_below(twins.count));
    } else if (choice < 18) {
        take_step();
    } else {
        twins.now += random_span(bits - 4);
        if (choice == 19)
            take_all_that_are_due();
    }
}

TEST(random_programs_give_the_twins_order)
{
    for (unsigned seed = 0; seed < 80; seed++) {
        /* The sequence numbers of odd seeds wrap around on the way. */
        begin(seed, seed % 2 ? UINT32_MAX - 500 : 0);
        for (int i = 0; i < 2000; i++)
            random_step(10 + seed / 2);
        drain_and_end();
    }
}

TEST(deadlines_on_each_side_of_every_power_of_two_keep_their_order)
{
    begin(0, 0);
    add(2 * LONGEST_TIME);
    for (int bit = 61; bit >= 0; bit--)
        for (nanos offset = 1; offset >= -1; offset--)
            add(((nanos)1 << bit) + offset);
    drain_and_end();
}

TEST(soonest_is_exact_while_few_wait)
{
    begin(1, 0);
    for (int i = 0; i < 5000; i++) {
        if (twins.count == 16 || (twins.count > 0 && random_below(3) == 0))
            cancel(random_below(twins.count));
        else
            add(SECOND + random_span(30));
        assert_int_equal(soonest(), deadline_at(naive_first()));
    }
    drain_and_end();
}

TEST(crowded_bucket_can_change_while_it_spreads)
{
    for (unsigned seed = 0; seed < 10; seed++) {
        begin(seed, 0);
        twins.now = 60 * SECOND - MILLISECOND;
        while (twins.count < CAPACITY)
            add(60 * SECOND + (nanos)random_below(MILLISECOND));
        twins.now = soonest();
        take_step();
        assert_non_null(twins.wheel.spreading);
        for (int i = 0; i < 300; i++) {
            cancel(random_below(twins.count));
            add(twins.now + random_span(24));
        }
        drain_and_end();
    }
}

TEST(soonest_is_exact_again_once_most_of_a_crowd_is_cancelled)
{
    begin(2, 0);
    while (twins.count < CAPACITY)
        add(SECOND + (nanos)random_below(60 * SECOND));
    assert_int_equal(twins.wheel.unsorted, CAPACITY - WHEEL_MANY);
    while (twins.count > WHEEL_FEW)
        cancel(naive_first());
    assert_int_equal(soonest(), deadline_at(naive_first()));
    drain_and_end();
}

TEST(unsorted_record_goes_before_a_later_one_with_the_same_deadline)
{
    begin(0, 0);
    while (twins.count < WHEEL_MANY)
        add(60 * SECOND);
    add(SECOND);
    twins.now = SECOND - MILLISECOND;
    add(SECOND);
    assert_int_equal(twins.wheel.unsorted, 1);
    drain_and_end();
}

enum {
    CROWD = 100000,
    MOST_MOVES_PER_STEP = 1000
};

TEST(crowded_bucket_spreads_in_bounded_steps)
{
    begin(0, 0);
    twins.now = 60 * SECOND - MILLISECOND;
    for (nanos i = 0; i < CROWD; i++)
        add_to_wheel(60 * SECOND + i * 10);
    int steps = 0;
    while (!wheel_take(&twins.wheel, &twins.slab, 60 * SECOND).record)
        assert_true(++steps < CROWD);
    assert_true(steps >= CROWD / MOST_MOVES_PER_STEP);
    slab_free(&twins.slab);
}

/* Adds timers that are due a millisecond apart, and returns the slot of the first to be due. */
static slot_number add_distant_crowd(void)
{
    for (nanos i = CROWD - 1; i > 0; i--)
        add_to_wheel(60 * SECOND + i * MILLISECOND);
    return add_to_wheel(60 * SECOND).slot;
}

TEST(distant_crowd_is_sorted_in_bounded_steps_even_when_it_is_overdue)
{
    begin(0, 0);
    const slot_number first = add_distant_crowd();
    struct callback taken = {0};
    for (int steps = 0; !taken.record; steps++) {
        const uint32_t before = twins.wheel.unsorted;
        taken = wheel_take(&twins.wheel, &twins.slab, 600 * SECOND);
        assert_true(before - twins.wheel.unsorted <= MOST_MOVES_PER_STEP && steps < CROWD);
    }
    assert_int_equal(taken.slot, first);
    slab_free(&twins.slab);
}

TEST(distant_crowd_is_sorted_ahead_of_its_first_deadline_with_pauses)
{
    begin(0, 0);
    add_distant_crowd();
    assert_true(soonest() > 59 * SECOND);
    while (soonest() < 60 * SECOND) {
        const nanos now = soonest();
        assert_null(wheel_take(&twins.wheel, &twins.slab, now).record);
        assert_true(soonest() > now);
    }
    assert_true(twins.wheel.unsorted < WHEEL_MOVES_PER_STEP);
    slab_free(&twins.slab);
}

TEST(timer_that_is_due_does_not_wait_for_a_distant_crowd_to_be_sorted)
{
    begin(0, 0);
    add_distant_crowd();
    twins.now = 60 * SECOND - MILLISECOND;
    const slot_number due = add_to_wheel(twins.now).slot;
    assert_int_equal(wheel_take(&twins.wheel, &twins.slab, twins.now).slot, due);
    slab_free(&twins.slab);
}
