/* What the files of the fake platform share. */
#ifndef TESTS_PLATFORM_FAKE_SYSTEM_H
#define TESTS_PLATFORM_FAKE_SYSTEM_H

#include "scheduler/platform/shared_thread.h"
#include "scheduler/platform/threadless/arrivals.h"
#include "tests/platform/fake.h"

struct fake_system {
    nanos time;
    nanos cpu_time;
    nanos tick;
    struct fake_counts counts;
};

extern struct fake_system fake_system;

struct poller {
    struct list arrivals;
    struct list watches;
    nanos alarm;
};

/* Calls the function of each watch whose descriptor is ready, and returns true if one was. */
bool descriptor_watches_tell(struct poller *poller);

/* When the system will give the frame that is requested, or NEVER. */
nanos page_next_frame(void);

/* Ends the test, because the loop has done what could not work on any platform. */
_Noreturn void fake_give_up(const char *reason);

#endif
