/* The smallest host: a poll loop. */
#ifndef TESTS_EMBED_HOST_H
#define TESTS_EMBED_HOST_H

#include <math.h>

#include "support.h"

enum {
    PATIENCE_MS = 20000 /* for what is sure to come, on a loaded machine */
};

/* Whether floop_fd is readable now, or becomes so within `ms`. */
bool fd_wakes_within(floop *loop, int ms);

/* Dispatches until the loop lets the host sleep, which must not take many calls. */
void settle(floop *loop);

/* Hosts the loop while it is alive, and returns how often it waited. Needs a real clock. */
int host_until_done(floop *loop);

/* A task that logs its label and takes 2 ms of virtual time. */
floop_fn work_2ms;

/* A task that counts itself in the int that is its data, and posts itself again. */
floop_fn repost;

#endif
