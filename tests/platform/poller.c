/* The fake's poller, which sleeps by moving the clock to its alarm. */
#include <stdio.h>
#include <stdlib.h>

#include <frameloop/error.h>

#include "tests/platform/fake_system.h"

void fake_give_up(const char *reason)
{
    fprintf(stderr, "the fake platform gives up: %s\n", reason);
    abort();
}

int poller_open(struct poller **opened)
{
    struct poller *poller = malloc(sizeof *poller);
    if (!poller)
        return FLOOP_ENOMEM;
    list_init(&poller->arrivals);
    list_init(&poller->watches);
    poller->alarm = NEVER;
    *opened = poller;
    return 0;
}

void poller_add_arrival(struct poller *poller, struct arrival *arrival)
{
    if (list_is_empty(&arrival->link))
        list_append(&poller->arrivals, &arrival->link);
}

/* Returns true if there was anything to take in. */
static bool take_in_all(struct poller *poller)
{
    const bool found = descriptor_watches_tell(poller) || !list_is_empty(&poller->arrivals);
    arrivals_take_in(&poller->arrivals);
    return found;
}

void poller_close(struct poller *poller)
{
    while (!list_is_empty(&poller->arrivals))
        arrivals_take_in(&poller->arrivals);
}

void poller_free(struct poller *poller)
{
    free(poller);
}

void poller_look(struct poller *poller)
{
    fake_system.counts.looks++;
    take_in_all(poller);
}

void poller_sleep(struct poller *poller, poller_bedtime_fn *at_bedtime, void *data)
{
    fake_system.counts.sleeps++;
    const bool sleeps = at_bedtime(data);
    if (take_in_all(poller) || !sleeps)
        return;
    const nanos end = nanos_min(poller->alarm, page_next_frame());
    if (end == NEVER)
        fake_give_up("the loop sleeps with no alarm, and nothing can wake it");
    fake_system.time = nanos_max(fake_system.time, end);
    poller_give_way(poller);
}

void poller_expect_input(struct poller *poller, bool expected)
{
}

void poller_set_alarm(struct poller *poller, nanos time)
{
    poller->alarm = time;
}

struct list *poller_arrivals(struct poller *poller)
{
    return &poller->arrivals;
}
