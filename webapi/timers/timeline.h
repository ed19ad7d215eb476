/* A time line as the program holds it, which may outlive its loop. */
#ifndef WEBAPI_TIMERS_TIMELINE_H
#define WEBAPI_TIMERS_TIMELINE_H

#include <frameloop/timeline.h>

#include "scheduler/seams/timelines.h"
#include "webapi/web.h"

struct floop_timeline {
    floop *loop; /* It is NULL once the loop is destroyed. */
    struct list link;
    struct timeline *timers; /* It is NULL from the start of a release, or with no loop. */
    double rate;
    bool is_paused;
};

/* Fails, naming `call`, unless this thread may use the line. */
int timeline_check(const floop_timeline *line, const char *call);

/* For floop_destroy: cuts the lines that are still held loose from the loop. */
void timelines_orphan(floop *loop);

#endif
