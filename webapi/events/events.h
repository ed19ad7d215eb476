/* An event target's state, for the parts of the library that fire events. */
#ifndef WEBAPI_EVENTS_EVENTS_H
#define WEBAPI_EVENTS_EVENTS_H

#include <frameloop/events.h>

#include "scheduler/base/index.h"
#include "webapi/web.h"

struct floop_target {
    floop *loop; /* It is NULL once the loop is destroyed. */
    struct list link;
    struct list listeners;
    struct index oldest_by_type; /* the oldest listener of each type */
    struct dispatch *dispatches; /* the dispatches in progress, the innermost first */
    uint64_t next_age;
    bool is_releasing; /* The release has begun, and may be calling release functions. */
    bool released;
    /* The code that has made the target may set the rest. */
    floop_id source;
    const char *const *types; /* the only events that it fires, and then NULL */
    floop_fn *listener_added; /* It is called with `owner` after each new listener. */
    void *owner;
};

/* Makes a target, or fails naming `call`. The program cannot release one that has a `source`. */
floop_target *target_new(floop *loop, const char *call);
void target_release(floop_target *target);

bool target_has_listener(const floop_target *target, const char *type);

/* As floop_dispatch_event, but with no checks. It takes over a reference to the detail. */
void target_dispatch(floop_target *target, const char *type, floop_result held);

/* For floop_destroy: cuts the targets that have not been released loose from the loop. */
void targets_orphan(floop *loop);

#endif
