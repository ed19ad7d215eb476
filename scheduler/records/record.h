/* The record behind an id. It is 48 bytes, which is all that a timer or a task costs. */
#ifndef SCHEDULER_RECORDS_RECORD_H
#define SCHEDULER_RECORDS_RECORD_H

#include "scheduler/base/hints.h"
#include "scheduler/seams/ids.h"

enum {
    SLOT_BITS = 24
};

/* A slot's number in three bytes. Unlike a bit-field, it can be written without being read. */
struct __attribute__((packed)) link {
    uint16_t low;
    uint8_t high;
};

static inline slot_number link_get(const struct link *link)
{
    return (slot_number)link->high << 16 | link->low;
}

static inline void link_set(struct link *link, slot_number to)
{
    link->low = (uint16_t)to;
    link->high = (uint8_t)(to >> 16);
}

/* Where a record waits. */
enum place {
    /* Six queues of posted tasks, the most urgent first: see task_place. */
    PLACE_TASKS,
    PLACE_PENDING = PLACE_TASKS + 6,
    PLACE_POLL,
    PLACE_CHECK,
    PLACE_CLOSE,
    PLACE_NEXT_TURN, /* timers that fell due inside the timers phase that armed them */
    PLACE_FRAME,
    PLACE_IDLE,
    QUEUE_COUNT,
    PLACE_NONE = QUEUE_COUNT, /* The record is running, or waits for I/O, an event or a line. */
    PLACE_DUE,                /* the wheel's heap of timers that are about to run */
    PLACE_UNSORTED,           /* a distant timer that the wheel has not yet put in a bucket */
    PLACE_WHEEL,              /* A record at level n of the wheel has PLACE_WHEEL + n. */
};

enum {
    KIND_BITS = 4,
    DEEPEST_NESTING = 7
};

_Static_assert(RECORD_KINDS <= 1 << KIND_BITS, "a record must be able to hold its kind");

union callback_fn {
    floop_fn *plain;
    floop_frame_fn *frame;
    floop_idle_fn *idle;
};

/* The fields that most records do without. */
struct extras {
    const char *name;
    floop_release_fn *release;
    struct finalizer *finalizers;
    floop_fn *ended; /* It is called with `self` as the id ends. */
    void *self;
    union {
        const struct context *context; /* a task's priority and signal */
        nanos period;                  /* an interval's period, before the clamp */
        floop_id timeout;              /* an idle callback's timer, or that timer's callback */
    };
    bool has_run_traced;
    bool is_weak_until_wanted;
    /* A timer has a new deadline, for which it cannot begin to wait yet. */
    bool is_restarted;
    uint8_t moved_to; /* For a task that waits in moved_tasks.c, its queue's place plus 1; or 0. */
    uint32_t origin;  /* the trace's note of what scheduled it */
};

struct record {
    union callback_fn fn;
    void *data;
    union {
        const char *name;
        struct extras *extras;
    };
    union {
        nanos deadline;            /* when a timer in the wheel is due */
        uint64_t age;              /* when a record joined its queue: lower is older */
        struct record *next_spare; /* for one of the slab's spare records */
    };
    uint32_t generation; /* It counts the slot's uses, so that an id is never reused. */
    union {
        uint32_t sequence; /* a timer's order of creation, modulo 2^32 */
        /* For a task with no extras, how far its release function lies from its `fn`, or 0. */
        int32_t release_offset;
        slot_number spare_slot; /* a spare record's own slot */
    };
    struct link next;
    uint8_t place : 5;
    uint8_t nesting : 3; /* a timer's nesting level, as HTML counts it */
    struct link prev;
    uint8_t kind : KIND_BITS;
    uint8_t live : 1;
    uint8_t running : 1;
    uint8_t weak : 1; /* The record does not keep the loop alive. */
    uint8_t has_extras : 1;
};

_Static_assert(sizeof(struct record) <= 48, "a timer must stay within 48 bytes");

/* The deadline of a timeout that was cancelled in its own callback. Its id lasts until the callback
 * returns, but it may not be restarted. */
#define CANCELLED_WHILE_RUNNING NEVER

static inline bool record_is_restarted(const struct record *record)
{
    return record->has_extras && record->extras->is_restarted;
}

/* The release function of a record of this kind that has no extras, or NULL. */
static inline floop_release_fn *record_near_release(const struct record *record, enum kind kind)
{
    if (kind != KIND_TASK || LIKELY(record->release_offset == 0))
        return NULL;
    const uintptr_t address =
        (uintptr_t)record->fn.plain + (uintptr_t)(intptr_t)record->release_offset;
    return (floop_release_fn *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline const char *record_name(const struct record *record)
{
    return record->has_extras ? record->extras->name : record->name;
}

#endif
