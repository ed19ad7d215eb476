/* The deadline queue: a hierarchical timing wheel that gives records back in exact order.
 *
 * A deadline is cut into ticks of 4 µs, and a tick into digits of six bits. A record waits at the
 * level of the highest digit in which its tick differs from the cursor, in the bucket for that
 * digit. When the first bucket falls due, the cursor moves into it and its records spread over the
 * levels below; those of the cursor's own tick are sorted in a heap.
 *
 * Most distant timers are timeouts that will be cancelled. So while many timers wait, a distant one
 * stays unsorted: it is only counted, and marked in the slab, and cancelling it touches no other
 * record. Those that are left go into buckets just in time for the earliest of them.
 *
 * Adding and cancelling take constant time, and sorting and spreading go in bounded steps. The
 * wheel is pure: it never reads a clock. */
#ifndef SCHEDULER_RECORDS_WHEEL_H
#define SCHEDULER_RECORDS_WHEEL_H

#include "scheduler/records/slab.h"

enum {
    WHEEL_LEVELS = 9,
    WHEEL_BUCKETS = 64,
    WHEEL_LANES = 8,
    WHEEL_FEW = 16,  /* With up to this many records, a cancel finds the new earliest deadline. */
    WHEEL_MANY = 32, /* With more than this many, a distant one is left unsorted. */
    WHEEL_MOVES_PER_STEP = 512 /* These take tens of microseconds if each one misses the cache. */
};

/* A timer with a shorter delay is likely to fire, so it is sorted at once. */
#define WHEEL_DISTANT (100 * MILLISECOND)
/* Sorting begins early enough to have this long for each step. */
#define WHEEL_TIME_PER_STEP (200 * MICROSECOND)

struct bucket {
    slot_number lanes[WHEEL_LANES]; /* There are several lists, so that cache misses overlap. */
    nanos earliest;                 /* It is exact in a small bucket, or else may be too early. */
    uint32_t count;
    unsigned lanes_in_use;
};

/* All zero is an empty wheel. */
struct wheel {
    uint64_t cursor;
    slot_number due;          /* a skew heap, with `prev` and `next` as children */
    struct bucket *spreading; /* the bucket that the cursor has entered, until it is empty */
    unsigned levels_in_use;
    uint32_t count;          /* all the live records */
    uint32_t unsorted;       /* those in PLACE_UNSORTED */
    nanos earliest_unsorted; /* It counts cancelled ones too, so it may be too early. */
    uint64_t buckets_in_use[WHEEL_LEVELS];
    struct bucket buckets[WHEEL_LEVELS][WHEEL_BUCKETS];
};

/* Adds a live record, ordered by its deadline and then its sequence. */
void wheel_add(struct wheel *wheel, const struct slab *slab, struct callback timer);

/* How long before their earliest deadline the unsorted records begin to be sorted. */
static inline nanos wheel_time_to_sort(const struct wheel *wheel)
{
    return wheel->unsorted / WHEEL_MOVES_PER_STEP * WHEEL_TIME_PER_STEP;
}

/* wheel_add for a record whose deadline is `delay` from now. */
static ALWAYS_INLINE void wheel_add_after(struct wheel *wheel, struct slab *slab,
                                          struct callback timer, nanos delay)
{
    if (wheel->count < WHEEL_MANY || delay < WHEEL_DISTANT + wheel_time_to_sort(wheel)) {
        wheel_add(wheel, slab, timer);
        return;
    }
    const nanos earliest = wheel->unsorted++ ? wheel->earliest_unsorted : NEVER;
    wheel->earliest_unsorted = nanos_min(earliest, timer.record->deadline);
    wheel->count++;
    timer.record->place = PLACE_UNSORTED;
    slab_mark(slab, timer.slot);
}

/* Takes a record back out. It must not be in PLACE_DUE. */
void wheel_withdraw(struct wheel *wheel, struct slab *slab, struct callback timer);

/* Removes a record that is no longer live. Its slot goes back to the slab, now or later. */
void wheel_cancel(struct wheel *wheel, struct slab *slab, struct callback timer);

/* True if the record is unsorted, and the wheel will hold more than a few without it. */
static inline bool wheel_can_drop(const struct wheel *wheel, const struct record *record)
{
    return record->place == PLACE_UNSORTED && wheel->count > WHEEL_FEW + 1;
}

/* wheel_cancel for such a record. */
static ALWAYS_INLINE void wheel_drop(struct wheel *wheel, struct slab *slab, struct callback timer)
{
    wheel->count--;
    wheel->unsorted--;
    timer.record->place = PLACE_NONE;
    slab_give(slab, timer);
}

/* The first deadline, or NEVER. It is too early only while a bucket spreads, after a crowded
 * bucket's first record was cancelled, or while records are unsorted. */
nanos wheel_soonest(const struct wheel *wheel, const struct slab *slab);

/* Takes the first record whose deadline is at most `now`, which must never go back. If it returns
 * none while wheel_soonest is still at most `now`, it has only spent a step on moving records. */
struct callback wheel_take(struct wheel *wheel, struct slab *slab, nanos now);

#endif
