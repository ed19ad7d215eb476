/* Scenes that together use every part of the core, written to cope with any call failing. */
#ifndef STRESS_TOUR_H
#define STRESS_TOUR_H

#include "support.h"

struct scene {
    const char *name;
    floop_async_fn *play; /* its data is an empty directory that it may fill */
    const char *log;      /* what it notes if no call fails */
};

extern const struct scene core_scenes[], io_scenes[], stream_scenes[];

/* Fails the test unless the rule holds, and says in which scene and hardship. */
void require(bool holds, const char *rule, const char *detail);

/* Each returns whether the call worked. If not, the hardship must explain its error. */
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

/* Promises for a source's next event of a type, or NULL. The second also takes an "error". */
floop_promise *next_event(floop *loop, floop_id source, const char *type);
floop_promise *event_or_error(floop *loop, floop_id source, const char *type);

#endif
