/* What the pacer's own files share. */
#ifndef SCHEDULER_PACER_PARTS_H
#define SCHEDULER_PACER_PARTS_H

#include "scheduler/pacer/plan.h"

/* pacer.c */

void pacer_leave_display(struct pacer *pacer);

/* Enters or leaves PACER_ON_EVENTS, after a change to anything that decides it. */
void pacer_choose_clock(struct pacer *pacer);

void pacer_distrust_events(struct pacer *pacer);
bool pacer_knows_vsync(const struct pacer *pacer);
void pacer_record_cost(struct pacer *pacer, nanos cost, nanos now);

/* on_presents.c */

void pacer_end_on_presents(struct pacer *pacer, const struct frame_times *times,
                           struct present present);

/* on_events.c */

void pacer_end_on_events(struct pacer *pacer, const struct frame_times *times,
                         const struct present *present);

/* Call this after each frame of a display that has events, whether or not they are trusted. */
void pacer_review_events(struct pacer *pacer, const struct frame_times *times);

#endif
