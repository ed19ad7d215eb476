/* The deadline queue: a hierarchical timing wheel that gives records back in exact order.
 *
 * A deadline is cut into ticks of 4 µs, and a tick into digits of six bits. A record waits at the
 * level of the highest digit in which its tick differs from the cursor, in the bucket for that
 * digit. When the first bucket falls due, the cursor moves into it and its records spread over the
 * levels below; those of the cursor's own tick are sorted in a heap.
 *
 * Adding and cancelling take constant time, and spreading goes in bounded steps. The wheel is pure:
 * it never reads a clock. */
#ifndef SCHEDULER_RECORDS_WHEEL_H
#define SCHEDULER_RECORDS_WHEEL_H

#include "scheduler/records/slab.h"

enum {
    WHEEL_LEVELS = 9,
    WHEEL_BUCKETS = 64,
    WHEEL_LANES = 8,
    WHEEL_CANCEL_BATCH = 64
};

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
    unsigned cancelled_count;
    /* Cancelled records are unlinked together, so that their cache misses overlap. */
    slot_number cancelled[WHEEL_CANCEL_BATCH];
    uint64_t buckets_in_use[WHEEL_LEVELS];
    struct bucket buckets[WHEEL_LEVELS][WHEEL_BUCKETS];
};

/* Adds a live record, ordered by its deadline and then its sequence. */
void wheel_add(struct wheel *wheel, const struct slab *slab, struct callback timer);

/* Removes a record that is no longer live. Its slot goes back to the slab, now or later. */
void wheel_cancel(struct wheel *wheel, struct slab *slab, struct callback timer);

/* Takes a live record back out of its bucket. It must not be in PLACE_DUE. */
void wheel_withdraw(struct wheel *wheel, const struct slab *slab, struct callback timer);

void wheel_unlink_cancelled(struct wheel *wheel, struct slab *slab);

/* wheel_cancel for a record in a bucket. It stays linked there until the next batch is unlinked. */
static ALWAYS_INLINE void wheel_cancel_later(struct wheel *wheel, struct slab *slab,
                                             struct callback timer)
{
    __builtin_prefetch(&timer.record->deadline);
    wheel->cancelled[wheel->cancelled_count++] = timer.slot;
    if (UNLIKELY(wheel->cancelled_count == WHEEL_CANCEL_BATCH))
        wheel_unlink_cancelled(wheel, slab);
}

/* The first deadline, or NEVER. It is too early only while a bucket spreads, after a crowded
 * bucket's first record was cancelled, or after wheel_cancel_later. */
nanos wheel_soonest(const struct wheel *wheel, const struct slab *slab);

/* Takes the first record whose deadline is at most `now`, which must never go back. If it returns
 * none while wheel_soonest is still at most `now`, it has only spent a step on spreading. */
struct callback wheel_take(struct wheel *wheel, struct slab *slab, nanos now);

#endif
