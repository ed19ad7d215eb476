#include "scheduler/records/wheel.h"

enum {
    TICK_BITS = 12,
    DIGIT_BITS = 6,
    MOVES_PER_GROUP = 8 /* Looking through a group of records costs about this many moves. */
};

static uint64_t tick_of(nanos time)
{
    return (uint64_t)time >> TICK_BITS;
}

static unsigned digit_of(nanos deadline, unsigned level)
{
    return (unsigned)(tick_of(deadline) >> level * DIGIT_BITS) % WHEEL_BUCKETS;
}

static bool runs_before(const struct record *a, const struct record *b)
{
    if (a->deadline != b->deadline)
        return a->deadline < b->deadline;
    return (int32_t)(a->sequence - b->sequence) < 0;
}

static slot_number merge_heaps(const struct slab *slab, slot_number a, slot_number b)
{
    struct link root;
    struct link *hole = &root;
    while (a && b) {
        const bool a_first = runs_before(slab_at(slab, a).record, slab_at(slab, b).record);
        const struct callback first = slab_at(slab, a_first ? a : b);
        link_set(hole, first.slot);
        a = a_first ? b : a;
        b = link_get(&first.record->next);
        first.record->next = first.record->prev;
        hole = &first.record->prev;
    }
    link_set(hole, a | b);
    return link_get(&root);
}

static struct callback pop_heap(struct wheel *wheel, const struct slab *slab)
{
    const struct callback top = slab_at(slab, wheel->due);
    wheel->due = merge_heaps(slab, link_get(&top.record->prev), link_get(&top.record->next));
    top.record->place = PLACE_NONE;
    return top;
}

/* The heap has no links to parents, so a cancelled record stays in it until it reaches the top. */
static void drop_cancelled_tops(struct wheel *wheel, struct slab *slab)
{
    while (wheel->due && !slab_at(slab, wheel->due).record->live)
        slab_give(slab, pop_heap(wheel, slab));
}

static void link_timer(struct wheel *wheel, const struct slab *slab, struct callback timer)
{
    struct record *record = timer.record;
    const uint64_t tick = tick_of(record->deadline);
    if (tick <= wheel->cursor) {
        record->place = PLACE_DUE;
        link_set(&record->prev, 0);
        link_set(&record->next, 0);
        wheel->due = merge_heaps(slab, wheel->due, timer.slot);
        return;
    }
    const unsigned level = (63U - (unsigned)__builtin_clzll(tick ^ wheel->cursor)) / DIGIT_BITS;
    const unsigned digit = digit_of(record->deadline, level);
    const unsigned lane = timer.slot % WHEEL_LANES;
    struct bucket *bucket = &wheel->buckets[level][digit];
    const slot_number first = bucket->lanes[lane];
    record->place = PLACE_WHEEL + level;
    link_set(&record->next, first);
    /* With an empty lane this writes to slot 0, which is spare. */
    link_set(&slab_at(slab, first).record->prev, timer.slot);
    bucket->lanes[lane] = timer.slot;
    bucket->lanes_in_use |= 1U << lane;
    bucket->earliest = nanos_min(record->deadline, bucket->count++ ? bucket->earliest : NEVER);
    wheel->buckets_in_use[level] |= (uint64_t)1 << digit;
    wheel->levels_in_use |= 1U << level;
}

void wheel_add(struct wheel *wheel, const struct slab *slab, struct callback timer)
{
    wheel->count++;
    link_timer(wheel, slab, timer);
}

/* Sorts the unsorted records of one group, and returns the cost in moves. */
static int sort_group(struct wheel *wheel, struct slab *slab)
{
    const struct callback first = slab_take_mark(slab);
    int moved = 0;
    for (slot_number i = 0; i < GROUP_RECORDS; i++) {
        if (first.record[i].place == PLACE_UNSORTED) {
            link_timer(wheel, slab, (struct callback){&first.record[i], first.slot + i});
            moved++;
        }
    }
    wheel->unsorted -= (uint32_t)moved;
    return moved + MOVES_PER_GROUP;
}

static NEVER_INLINE void sort_for_one_step(struct wheel *wheel, struct slab *slab)
{
    for (int moved = 0; moved < WHEEL_MOVES_PER_STEP && wheel->unsorted > 0;)
        moved += sort_group(wheel, slab);
}

static void forget_bucket(struct wheel *wheel, const struct bucket *bucket, unsigned level)
{
    wheel->buckets_in_use[level] &= ~((uint64_t)1 << (bucket - wheel->buckets[level]));
    if (!wheel->buckets_in_use[level])
        wheel->levels_in_use &= ~(1U << level);
    if (wheel->spreading == bucket)
        wheel->spreading = NULL;
}

static ALWAYS_INLINE void unlink_timer(struct wheel *wheel, const struct slab *slab,
                                       struct bucket *bucket, struct callback timer)
{
    const struct record *record = timer.record;
    const unsigned lane = timer.slot % WHEEL_LANES;
    const slot_number next = link_get(&record->next);
    if (bucket->lanes[lane] == timer.slot) {
        bucket->lanes[lane] = next;
        bucket->lanes_in_use &= ~((unsigned)!next << lane);
        __builtin_prefetch(slab_at(slab, next).record);
        __builtin_prefetch(&slab_at(slab, next).record->prev);
    } else {
        slab_at(slab, link_get(&record->prev)).record->next = record->next;
        slab_at(slab, next).record->prev = record->prev;
    }
    if (--bucket->count == 0)
        forget_bucket(wheel, bucket, record->place - PLACE_WHEEL);
}

static nanos find_earliest(const struct bucket *bucket, const struct slab *slab)
{
    nanos earliest = NEVER;
    for (unsigned lanes = bucket->lanes_in_use; lanes; lanes &= lanes - 1) {
        for (slot_number at = bucket->lanes[__builtin_ctz(lanes)]; at;) {
            const struct record *record = slab_at(slab, at).record;
            earliest = nanos_min(earliest, record->deadline);
            at = link_get(&record->next);
        }
    }
    return earliest;
}

static struct bucket *bucket_of(struct wheel *wheel, const struct record *record)
{
    const unsigned level = record->place - PLACE_WHEEL;
    return &wheel->buckets[level][digit_of(record->deadline, level)];
}

static void leave_bucket(struct wheel *wheel, const struct slab *slab, struct callback timer)
{
    struct bucket *bucket = bucket_of(wheel, timer.record);
    unlink_timer(wheel, slab, bucket, timer);
    if (bucket->count == WHEEL_FEW ||
        (bucket->count < WHEEL_FEW && timer.record->deadline == bucket->earliest))
        bucket->earliest = find_earliest(bucket, slab);
}

/* Once few records are left they are sorted, so that the loop does not wake for a cancelled one. */
static ALWAYS_INLINE void count_one_less(struct wheel *wheel, struct slab *slab)
{
    if (UNLIKELY(--wheel->count <= WHEEL_FEW && wheel->unsorted > 0))
        sort_for_one_step(wheel, slab);
}

void wheel_withdraw(struct wheel *wheel, struct slab *slab, struct callback timer)
{
    if (timer.record->place == PLACE_UNSORTED)
        wheel->unsorted--;
    else
        leave_bucket(wheel, slab, timer);
    timer.record->place = PLACE_NONE;
    count_one_less(wheel, slab);
}

void wheel_cancel(struct wheel *wheel, struct slab *slab, struct callback timer)
{
    if (UNLIKELY(timer.record->place == PLACE_DUE)) {
        drop_cancelled_tops(wheel, slab);
        count_one_less(wheel, slab);
        return;
    }
    wheel_withdraw(wheel, slab, timer);
    slab_give(slab, timer);
}

static unsigned first_level(const struct wheel *wheel)
{
    return (unsigned)__builtin_ctz(wheel->levels_in_use);
}

static unsigned first_digit(const struct wheel *wheel)
{
    return (unsigned)__builtin_ctzll(wheel->buckets_in_use[first_level(wheel)]);
}

static nanos due_time(const struct wheel *wheel, const struct slab *slab)
{
    return slab_at(slab, wheel->due).record->deadline;
}

static nanos soonest_sorted(const struct wheel *wheel, const struct slab *slab)
{
    if (wheel->spreading)
        return (nanos)(wheel->cursor << TICK_BITS);
    if (wheel->due)
        return due_time(wheel, slab);
    if (!wheel->levels_in_use)
        return NEVER;
    return wheel->buckets[first_level(wheel)][first_digit(wheel)].earliest;
}

static nanos sorting_time(const struct wheel *wheel)
{
    return wheel->unsorted ? wheel->earliest_unsorted - wheel_time_to_sort(wheel) : NEVER;
}

nanos wheel_soonest(const struct wheel *wheel, const struct slab *slab)
{
    return nanos_min(soonest_sorted(wheel, slab), sorting_time(wheel));
}

/* Moves the first record of each lane, and returns how many that was. */
static int spread_round(struct wheel *wheel, const struct slab *slab)
{
    struct bucket *bucket = wheel->spreading;
    int moved = 0;
    for (unsigned lanes = bucket->lanes_in_use; lanes; lanes &= lanes - 1, moved++) {
        const struct callback timer = slab_at(slab, bucket->lanes[__builtin_ctz(lanes)]);
        unlink_timer(wheel, slab, bucket, timer);
        link_timer(wheel, slab, timer);
    }
    return moved;
}

struct callback wheel_take(struct wheel *wheel, struct slab *slab, nanos now)
{
    for (int moved = 0; moved < WHEEL_MOVES_PER_STEP;) {
        const nanos soonest = soonest_sorted(wheel, slab);
        if (soonest > now || (wheel->unsorted > 0 && soonest >= wheel->earliest_unsorted)) {
            if (sorting_time(wheel) > now)
                break;
            moved += sort_group(wheel, slab);
        } else if (wheel->spreading) {
            moved += spread_round(wheel, slab);
        } else if (wheel->due) {
            const struct callback first = pop_heap(wheel, slab);
            drop_cancelled_tops(wheel, slab);
            count_one_less(wheel, slab);
            return first;
        } else {
            wheel->spreading = &wheel->buckets[first_level(wheel)][first_digit(wheel)];
            wheel->cursor = tick_of(wheel->spreading->earliest);
        }
    }
    return (struct callback){0};
}
