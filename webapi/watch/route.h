/* Following a path. A route watches each directory and link on the way, and what lies at the end.
 * It runs on whichever thread has its notifier. */
#ifndef WEBAPI_WATCH_ROUTE_H
#define WEBAPI_WATCH_ROUTE_H

#include "scheduler/platform/file_watcher.h"

struct route {
    struct notifier *notifier;
    /* It gets the news of the end, with a name for an entry of that. News of the way there comes as
     * NEWS_REROUTED. */
    file_news_fn *fn;
    void *data;
    char *path;    /* anchored */
    bool is_stale; /* There has been news that calls for route_follow. */

    /* What route_follow found. */
    int obstacle;               /* the error that kept it from the end, or 0 */
    char *end;                  /* the end's path, with no links; NULL after an obstacle */
    struct entry_status status; /* the end's, which may be missing */

    struct file_watcher *entry, *contents;
    struct file_watcher **way;
    size_t way_size;
};

/* Makes a stale route that watches nothing yet, and does not touch the notifier. Returns 0 or an
 * error code. */
int route_init(struct route *route, struct notifier *notifier, const char *path, file_news_fn *fn,
               void *data);

/* Walks the path, and moves the watchers to where it leads now. The removal of an obstacle will be
 * heard, unless that is a shortage. */
void route_follow(struct route *route);

/* Closing a route twice, or one that is all zero, is harmless. */
void route_close(struct route *route);

#endif
