/* When the next frame should start, by what the pacer knows. */
#ifndef SCHEDULER_PACER_PLAN_H
#define SCHEDULER_PACER_PLAN_H

#include "scheduler/pacer/pacer.h"

/* Plans the next frame, first requested at `requested`. A request made inside a frame is planned
 * after pacer_end_frame, with the time at which that frame started. */
struct frame_plan plan_frame(const struct pacer *pacer, nanos requested);

/* The cap leaves every nth vsync of a display with this period. Returns n. */
int64_t plan_stride_at(const struct pacer *pacer, double period);

/* The slots from one frame to the next. */
int64_t plan_stride(const struct pacer *pacer);

/* The time from one frame to the next. */
nanos plan_interval(const struct pacer *pacer);

/* How long before its vsync a frame should start. It may be more than a period. */
nanos plan_lead(const struct pacer *pacer);

/* The first slot that a frame requested at this time can be expected to serve. */
int64_t plan_first_slot(const struct pacer *pacer, nanos requested);

#endif
