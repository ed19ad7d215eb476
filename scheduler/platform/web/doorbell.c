/* The doorbell is part of the poller, and the browser is its caller's thread. */
#include <frameloop/error.h>

#include "scheduler/platform/web/web_poller.h"

static void note_change(struct doorbell *doorbell)
{
    poller_plan_wake(CONTAINER_OF(doorbell, struct poller, doorbell));
}

int doorbell_open(struct poller *poller, struct doorbell **opened)
{
    *opened = &poller->doorbell;
    return 0;
}

void doorbell_close(struct doorbell *doorbell)
{
    *doorbell = (struct doorbell){0};
}

int doorbell_descriptor(const struct doorbell *doorbell)
{
    (void)doorbell;
    return FLOOP_ENOTSUP;
}

void doorbell_ring(struct doorbell *doorbell, bool ringing)
{
    doorbell->is_ringing = ringing;
    note_change(doorbell);
}

void doorbell_mute(struct doorbell *doorbell, bool muted)
{
    doorbell->is_muted = muted;
    note_change(doorbell);
}

int doorbell_caller_open(struct doorbell *doorbell, doorbell_fn *fn, void *data,
                         struct doorbell_caller **opened)
{
    doorbell->caller = (struct doorbell_caller){.fn = fn, .data = data};
    *opened = &doorbell->caller;
    return 0;
}

void doorbell_caller_arm(struct doorbell_caller *caller)
{
    caller->is_armed = true;
    note_change(CONTAINER_OF(caller, struct doorbell, caller));
}

void doorbell_caller_close(struct doorbell_caller *caller)
{
    caller->is_armed = false;
    note_change(CONTAINER_OF(caller, struct doorbell, caller));
}
