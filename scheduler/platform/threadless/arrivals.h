/* With one thread, all that a poller takes in is a list of things that have happened. */
#ifndef SCHEDULER_PLATFORM_THREADLESS_ARRIVALS_H
#define SCHEDULER_PLATFORM_THREADLESS_ARRIVALS_H

#include "scheduler/base/list.h"
#include "scheduler/platform/poller.h"

struct arrival {
    struct list link;
    void (*take_in)(struct arrival *arrival);
    bool keeps_alive;
};

/* The platform defines these two. The first has the next look or sleep take the arrival in, unless
 * it is waiting already. From the second, this folder answers what poller.h asks about waiting. */
void poller_add_arrival(struct poller *poller, struct arrival *arrival);
struct list *poller_arrivals(struct poller *poller);

/* Any that arrive meanwhile are left for the next call. */
void arrivals_take_in(struct list *arrivals);

#endif
