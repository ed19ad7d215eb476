/* Shares one floop_lookup among all the fetches that wait for a name. */
#ifndef WEBAPI_FETCH_LIBCURL_LOOKUPS_H
#define WEBAPI_FETCH_LIBCURL_LOOKUPS_H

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

/* It must make the waiter leave. `addresses` are as CURLOPT_RESOLVE takes them, and are empty if it
 * cannot spell any of them. */
typedef void lookup_done_fn(struct waiter *waiter, int error, const char *addresses);

struct lookups;

/* Asks for a call of lookups_advance soon. */
typedef void lookups_news_fn(struct lookups *lookups);

/* It needs no closing, once every waiter has left. */
struct lookups {
    floop *loop;
    lookup_done_fn *done;
    lookups_news_fn *on_news;
    struct list queue; /* The look-ups that have yet to start, or to tell their answer. */
    struct lookup *names[LOOKUP_BUCKETS];
};

/* Fills zeroed look-ups. */
void lookups_init(struct lookups *lookups, floop *loop, lookup_done_fn *done,
                  lookups_news_fn *on_news);

/* Returns false if there is no memory. */
bool lookups_join(struct lookups *lookups, struct waiter *waiter, const char *name);
void lookups_leave(struct lookups *lookups, struct waiter *waiter);

/* Joining and leaving start nothing, so that aborting many fetches does not start a thread for
 * each. Call lookups_advance later, if lookups_can_advance says so. It may call `done`. */
bool lookups_can_advance(const struct lookups *lookups);
void lookups_advance(struct lookups *lookups);

#endif
