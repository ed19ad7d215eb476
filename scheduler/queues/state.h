/* The state of the parts in this folder. */
#ifndef SCHEDULER_QUEUES_STATE_H
#define SCHEDULER_QUEUES_STATE_H

#include "scheduler/base/arena.h"
#include "scheduler/records/record.h"
#include "scheduler/seams/chores.h"
#include "scheduler/seams/jobs.h"

struct job_queue {
    struct job *head, *tail;
};

struct microtasks {
    size_t waiting; /* the jobs in all three queues */
    struct job_queue ticks, microtasks, afterwards;
    bool past_ticks; /* The checkpoint has moved on from next-ticks to microtasks. */
    bool reported;   /* The checkpoint has been reported as starvation. */
    uint64_t ran;    /* the jobs that this checkpoint has run */
    uint64_t total;  /* the jobs that the loop has ever run */
    nanos began;     /* when this checkpoint began, not counting any pause between runs */
    nanos spent;     /* how long it had taken, if the end of a run has paused it */
    struct job *running;
    struct arena plain_jobs;
};

struct deadlines {
    nanos phase_time; /* when the timers phase began, or -1 outside that phase */
    uint32_t next_sequence;
    unsigned nesting;                    /* the nesting of the timer that is running, or 0 */
    nanos shortest[DEEPEST_NESTING + 1]; /* the clamp, for each nesting of the caller */
};

struct task_heap {
    slot_number root;
    slot_number latest; /* the task that was added last, or 0 if any has left since */
};

struct moved_tasks {
    struct task_heap heaps[PLACE_PENDING]; /* one for each queue of posted tasks */
    uint64_t random;
};

/* The current idle period. */
struct idle {
    uint64_t age_limit; /* Requests from this age on wait for the next period. */
    nanos end;
    nanos deadline;         /* the deadline with which the last callback began */
    floop_idle told;        /* what the last callback sees, which new work may shorten */
    nanos told_deadline;    /* the deadline in `told` */
    uint64_t steps, frames; /* The period is over when the loop's counts have moved past these. */
};

struct chores {
    struct list waiting;
    struct chore *running;
};

struct leftovers {
    struct list piles;
    size_t count;
    int process; /* the one that made the loop */
};

struct inputs {
    floop_id *ids;
    size_t count;
    bool waiting;    /* Some source has input to deliver. */
    nanos gather_at; /* when some source wants to be asked again */
};

#endif
