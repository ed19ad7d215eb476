/* A clock that runs at a changing rate against real time. It is pure: it never reads a clock.
 *
 * It remembers its last few rates, because a frame's timestamp and an overdue timer's deadline lie
 * a little in the past. */
#ifndef SCHEDULER_BASE_SCALED_CLOCK_H
#define SCHEDULER_BASE_SCALED_CLOCK_H

#include "scheduler/base/nanos.h"

enum {
    REMEMBERED_STRETCHES = 8
};

/* A span of time with one rate, which lasts until the next one begins. */
struct stretch {
    nanos real_start;
    nanos scaled_start;
    double rate;
};

struct scaled_clock {
    struct stretch stretches[REMEMBERED_STRETCHES]; /* the newest first */
};

/* Starts the clock from 0, at a rate of 1. */
void scaled_clock_init(struct scaled_clock *clock, nanos now);

static inline double scaled_clock_rate(const struct scaled_clock *clock)
{
    return clock->stretches[0].rate;
}

/* `now` must never go back. */
void scaled_clock_set_rate(struct scaled_clock *clock, nanos now, double rate);

/* What the clock shows at the real time `real`, up to END_OF_TIME. Before the oldest stretch, it is
 * that stretch's start. */
nanos scaled_clock_read(const struct scaled_clock *clock, nanos real);

/* The real time at which the clock reached `scaled`, or will. It lies between the oldest stretch's
 * start and END_OF_TIME. The rate must be above 0. */
nanos scaled_clock_when(const struct scaled_clock *clock, nanos scaled);

#endif
