/* Scenes that together use every part of the core, written to cope with any call failing. */
#ifndef STRESS_TOUR_H
#define STRESS_TOUR_H

#include "support.h"

struct scene {
    const char *name;
    floop_async_fn *play; /* its data is a directory that it may fill */
    const char *log;      /* what it notes if no call fails */
};

extern const struct scene core_scenes[], io_scenes[], stream_scenes[];

/* Each returns whether the call worked. If not, it must have failed for want of memory or room. */
bool worked(int status);
bool made(bool non_null);
bool fulfilled(floop_result result);

/* The same for a promise that must reject with `code`. */
bool rejected(floop_result result, int code);

/* Accounts for one call of release_owned, which must have come when the loop is gone. */
void expect_release(void);
floop_release_fn release_owned;

/* Checks the call that made `id`, and gives the id a release function. */
bool own(floop *loop, floop_id id);

#endif
