#include "scheduler/platform/threadless/arrivals.h"

void arrivals_take_in(struct list *arrivals)
{
    struct list end;
    list_append(arrivals, &end);
    for (struct list *link; (link = list_pop(arrivals)) != &end;) {
        struct arrival *arrival = CONTAINER_OF(link, struct arrival, link);
        arrival->take_in(arrival);
    }
}

bool arrivals_keep_alive(const struct list *arrivals)
{
    LIST_FOR_EACH (link, arrivals) {
        if (CONTAINER_OF(link, struct arrival, link)->keeps_alive)
            return true;
    }
    return false;
}
