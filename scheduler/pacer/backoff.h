/* Waiting ever more frames before trying again what has failed. */
#ifndef SCHEDULER_PACER_BACKOFF_H
#define SCHEDULER_PACER_BACKOFF_H

#include <stdbool.h>
#include <stdint.h>

enum {
    FIRST_PAUSE_FRAMES = 64,
    MOST_PAUSE_DOUBLINGS = 6,
};

/* When it is all zero, the first try may start at once. */
struct backoff {
    uint64_t until_frame;
    unsigned doublings;
};

static inline void backoff_note_failure(struct backoff *backoff, uint64_t frames)
{
    backoff->until_frame = frames + ((uint64_t)FIRST_PAUSE_FRAMES << backoff->doublings);
    backoff->doublings += backoff->doublings < MOST_PAUSE_DOUBLINGS;
}

static inline bool backoff_is_over(const struct backoff *backoff, uint64_t frames)
{
    return frames >= backoff->until_frame;
}

#endif
