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

bool poller_needs_another_look(struct poller *poller)
{
    return !list_is_empty(poller_arrivals(poller));
}

nanos poller_patience(struct poller *poller)
{
    return poller_needs_another_look(poller) ? 0 : NEVER;
}

bool poller_is_alive(struct poller *poller)
{
    const struct list *arrivals = poller_arrivals(poller);
    LIST_FOR_EACH (link, arrivals) {
        if (CONTAINER_OF(link, struct arrival, link)->keeps_alive)
            return true;
    }
    return false;
}

/* A program cannot put anything of its own on such a poller. */
void poller_list_alive(struct poller *poller, poller_name_fn *fn, void *data)
{
    (void)poller;
    (void)fn;
    (void)data;
}
