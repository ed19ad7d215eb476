/* The loop's first-in, first-out queues of records, one for each place. */
#ifndef SCHEDULER_RECORDS_QUEUES_H
#define SCHEDULER_RECORDS_QUEUES_H

#include "scheduler/records/slab.h"

#define PLACE_BIT(place) (1U << (place))

/* The head's `prev` and the tail's `next` are stale, and so are the ends of an empty queue. */
struct queue {
    struct callback head, tail;
};

struct queues {
    unsigned occupied; /* a PLACE_BIT for each queue that is not empty */
    uint64_t next_age;
    struct queue at[QUEUE_COUNT];
};

static inline bool queue_is_empty(const struct queues *queues, enum place place)
{
    return !(queues->occupied & PLACE_BIT(place));
}

/* Adds a record at the end, and leaves the record's age as it is. */
static ALWAYS_INLINE void queue_link(struct queues *queues, enum place place,
                                     struct callback callback)
{
    struct queue *queue = &queues->at[place];
    callback.record->place = place;
    if (queue_is_empty(queues, place)) {
        queues->occupied |= PLACE_BIT(place);
        queue->head = callback;
    } else {
        link_set(&callback.record->prev, queue->tail.slot);
        link_set(&queue->tail.record->next, callback.slot);
    }
    queue->tail = callback;
}

static ALWAYS_INLINE void queue_push(struct queues *queues, enum place place,
                                     struct callback callback)
{
    queue_link(queues, place, callback);
    callback.record->age = queues->next_age++;
}

/* Adds a record at the front, and leaves the record's age as it is. */
static inline void queue_prepend(struct queues *queues, enum place place, struct callback callback)
{
    struct queue *queue = &queues->at[place];
    if (queue_is_empty(queues, place)) {
        queue_link(queues, place, callback);
        return;
    }
    callback.record->place = place;
    link_set(&callback.record->next, queue->head.slot);
    link_set(&queue->head.record->prev, callback.slot);
    queue->head = callback;
}

/* The queue must not be empty. */
static ALWAYS_INLINE struct callback queue_pop(struct queues *queues, const struct slab *slab,
                                               enum place place)
{
    struct queue *queue = &queues->at[place];
    const struct callback first = queue->head;
    if (first.slot == queue->tail.slot)
        queues->occupied &= ~PLACE_BIT(place);
    else
        queue->head = slab_at(slab, link_get(&first.record->next));
    first.record->place = PLACE_NONE;
    return first;
}

/* True if the queue's first record is older than `age`. */
static inline bool queue_has_older(const struct queues *queues, enum place place, uint64_t age)
{
    return !queue_is_empty(queues, place) && queues->at[place].head.record->age < age;
}

static inline void queue_remove(struct queues *queues, const struct slab *slab,
                                struct callback callback)
{
    struct record *record = callback.record;
    struct queue *queue = &queues->at[record->place];
    if (queue->head.slot == callback.slot) {
        queue_pop(queues, slab, record->place);
        return;
    }
    if (queue->tail.slot == callback.slot) {
        queue->tail = slab_at(slab, link_get(&record->prev));
    } else {
        slab_at(slab, link_get(&record->prev)).record->next = record->next;
        slab_at(slab, link_get(&record->next)).record->prev = record->prev;
    }
    record->place = PLACE_NONE;
}

#endif
