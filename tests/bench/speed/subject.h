/* What each loop under comparison implements. One subject is linked with compare.c at a time,
 * because libev and libevent export the same names. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <stdalign.h>

#include "harness.h"

enum {
    /* A peer that can batch callbacks looks at timers and I/O this often, as frameloop does. */
    CALLBACKS_PER_POLL = 1024,
    /* What waits in the background: a far timer, and a frame or a repeating timer in its place. */
    FAR_TIMER_MS = 3600000,
    FRAME_PERIOD_MS = 16,
};

/* The work in hand. */
struct job {
    size_t done; /* apart from the rest, which a sending thread reads */
    alignas(BENCH_CACHE_LINE) size_t count;
    char *tokens;           /* task i carries `tokens + i` as its data; never read or written */
    uint32_t *delays_us;    /* of each timer */
    uint32_t *cancel_order; /* the timers' indices, shuffled */
    bool is_repeat;         /* the same job has already run on this loop */
    bool never_early;       /* a peer that caches the time must read it anew for each timer */
};

extern struct job job;

/* Counts a callback, and tells whether it was the last. */
static inline bool job_count(void)
{
    return ++job.done == job.count;
}

/* The same, for callbacks that must run oldest first. */
static inline bool job_count_in_order(const void *token)
{
    bench_require(token == job.tokens + job.done, "callback %zu ran out of order", job.done);
    return job_count();
}

/* Room for the job's watchers, where a loop leaves that to its caller. It is one block, allocated
 * on first use, so every subject pays for touching its memory once. */
void *job_storage(size_t size_of_each);

extern const char subject_name[];

/* Makes the loop. `threaded` says whether another thread will post to it. */
void subject_open(bool threaded);

/* Runs the loop until the job's last callback. */
void subject_run(void);

/* Arms the far timer and the frame. */
void subject_add_waiting(void);

/* Posts one task, which posts the next until the job is done. */
void subject_post_chain(void);

/* Posts all of the job's tasks. */
void subject_post_batch(void);

/* Sets all of the job's timers. They need a handle only if `will_cancel`. */
void subject_set_timers(bool will_cancel);

/* Cancels them, and checks that none is left. */
void subject_cancel_timers(void);

/* Posts all of the job's tasks from a thread that is not the loop's. */
void subject_send_batch(void);

#endif
