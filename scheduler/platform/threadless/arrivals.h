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

/* Has the next look or sleep take it in, unless it is waiting already. The platform defines this.
 */
void poller_add_arrival(struct poller *poller, struct arrival *arrival);

/* Any that arrive meanwhile are left for the next call. */
void arrivals_take_in(struct list *arrivals);

bool arrivals_keep_alive(const struct list *arrivals);

#endif
