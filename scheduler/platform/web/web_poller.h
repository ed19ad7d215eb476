/* What the poller shares with the doorbell. */
#ifndef SCHEDULER_PLATFORM_WEB_WEB_POLLER_H
#define SCHEDULER_PLATFORM_WEB_WEB_POLLER_H

#include "scheduler/platform/doorbell.h"
#include "scheduler/platform/shared_thread.h"
#include "scheduler/platform/threadless/arrivals.h"
#include "scheduler/platform/web/browser.h"

struct doorbell_caller {
    doorbell_fn *fn;
    void *data;
    bool is_armed;
};

struct doorbell {
    struct doorbell_caller caller;
    bool is_ringing;
    bool is_muted;
};

struct poller {
    struct list arrivals;
    nanos alarm;
    struct doorbell doorbell;
    struct errand wake; /* It ends a sleep, or calls the host. */
    nanos wake_at;
    struct errand frame;
    system_frame_fn *on_frame;
    void *frame_data;
};

/* Call this after any change to the doorbell. */
void poller_plan_wake(struct poller *poller);

#endif
