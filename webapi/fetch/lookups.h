/* Shares one look-up among all the fetches that wait for a name, and limits how many run at once.
 */
#ifndef WEBAPI_FETCH_LOOKUPS_H
#define WEBAPI_FETCH_LOOKUPS_H

#include <frameloop/base.h>

#include "scheduler/base/list.h"

enum {
    LOOKUP_BUCKETS = 1024
};

struct lookup;

struct waiter {
    struct lookup *lookup; /* This is NULL unless it waits. */
    struct list link;
};

/* Runs in the poll phase, and must make the waiter leave. */
typedef void lookup_done_fn(struct waiter *waiter, int error, const char *addresses);

struct lookups {
    struct resolver *resolver;
    lookup_done_fn *done;
    /* How many look-ups run and have a waiter. One that all have left holds up no other. */
    size_t wanted;
    size_t most_wanted;
    struct list queue; /* The look-ups that wait for their turn. */
    struct lookup *names[LOOKUP_BUCKETS];
};

/* Fills zeroed look-ups. Returns 0, or sets the last error; close them either way. */
int lookups_open(struct lookups *lookups, floop *loop, lookup_done_fn *done);

/* Every waiter must have left. */
void lookups_close(struct lookups *lookups);

/* Returns false if there is no memory. */
bool lookups_join(struct lookups *lookups, struct waiter *waiter, const char *name);
void lookups_leave(struct lookups *lookups, struct waiter *waiter);

/* Joining and leaving start nothing, so that aborting many fetches does not start a thread for
 * each. Call lookups_advance later, if lookups_can_advance says so. It may call `done`. */
bool lookups_can_advance(const struct lookups *lookups);
void lookups_advance(struct lookups *lookups);

#endif
