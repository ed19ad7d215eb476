/* What the files of the fake platform share. */
#ifndef TESTS_PLATFORM_FAKE_SYSTEM_H
#define TESTS_PLATFORM_FAKE_SYSTEM_H

#include "scheduler/base/list.h"
#include "scheduler/platform/poller.h"
#include "tests/platform/fake.h"

struct fake_system {
    nanos time;
    nanos cpu_time;
    nanos tick;
    struct fake_counts counts;
};

extern struct fake_system fake_system;

/* Something that has happened, and that the poller's next look or sleep takes in. */
struct arrival {
    struct list link;
    void (*take_in)(struct arrival *arrival);
    bool keeps_alive;
};

struct poller {
    struct list arrivals;
    struct list watches;
    nanos alarm;
};

/* Does nothing if the arrival is waiting already. */
void poller_add_arrival(struct poller *poller, struct arrival *arrival);

/* Calls the function of each watch whose descriptor is ready, and returns true if one was. */
bool descriptor_watches_tell(struct poller *poller);

/* Ends the test, because the loop has done what could not work on any platform. */
_Noreturn void fake_give_up(const char *reason);

#endif
