/* An event target's state, for the parts of the library that fire events. */
#ifndef WEBAPI_EVENTS_EVENTS_H
#define WEBAPI_EVENTS_EVENTS_H

#include <frameloop/events.h>

#include "webapi/web.h"

struct floop_target {
    floop *loop; /* NULL once that is destroyed */
    struct list link;
    struct list listeners;
    struct dispatch *dispatches; /* in progress, the innermost first */
    uint64_t next_age;
    bool released;
    /* The owner may set these. */
    floop_id source;
    const char *const *types; /* the only ones that it fires, and then NULL */
    floop_fn *listener_added; /* called with `owner` */
    void *owner;
};

bool target_has_listener(const floop_target *target, const char *type);

/* floop_dispatch_event with no checks. The caller keeps `detail` alive meanwhile. */
void target_dispatch(floop_target *target, const char *type, floop_result detail);

void targets_orphan(floop *loop);

#endif
