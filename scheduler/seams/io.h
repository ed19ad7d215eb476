/* I/O: ids whose callback runs each time that their owner says they are ready.
 *
 * A callback from the platform only records what happened, and calls io_ready. What the owner has
 * opened on the poller must not keep that alive, so that the id alone keeps the loop alive. */
#ifndef SCHEDULER_SEAMS_IO_H
#define SCHEDULER_SEAMS_IO_H

#include "scheduler/platform/poller.h"
#include "scheduler/seams/ids.h"

/* What wakers, watches and pool tasks are made on. */
struct poller *io_poller(const floop *loop);

struct io_source {
    enum kind kind; /* KIND_IO for one operation, or KIND_WATCH for a stream of events */
    const char *name;
    floop_fn *run;   /* It runs as a task, and gets `self`. */
    floop_fn *ended; /* It gets `self` as the id ends, perhaps inside `run`. It may be NULL. */
    void *self;
    void *data; /* the program's data, for floop_on_release */
};

/* Makes an id that lasts until floop_cancel or floop_destroy, or fails naming `call`. The caller
 * has passed guard_admit. */
floop_id io_open(floop *loop, const struct io_source *source, const char *call);

/* The `self` of a live id that runs `run`, or NULL. A public call checks an id's type with this. */
void *io_find(const floop *loop, floop_id id, floop_fn *run);

/* The phases in which I/O can run. What the poll phase has no time for runs in the next pending
 * phase. */
enum io_phase {
    IO_PENDING,
    IO_POLL,
    IO_CLOSE
};

/* These three are harmless if the id has ended. */

/* Queues one run, unless one is queued already. */
void io_ready(floop *loop, floop_id id, enum io_phase phase);

/* Moves the next run to the end of `phase`, and keeps the loop alive for it. From IO_CLOSE on, the
 * id is of KIND_CLOSE. */
void io_wind_up(floop *loop, floop_id id, enum io_phase phase);

/* Sets the name under which the next run is shown. */
void io_rename(floop *loop, floop_id id, const char *name);

/* Between these two a live id does not keep the loop alive. If the program calls floop_keep_alive
 * meanwhile, its choice stands. */
void io_weaken_until_wanted(floop *loop, floop_id id);
void io_want(floop *loop, floop_id id);

/* Virtual time does not jump between these two, so that real work takes none of it. They nest. */
void clock_hold(floop *loop);
void clock_let_go(floop *loop);

/* A local is state that a kind of I/O keeps for each loop. It is made on first use, and freed with
 * the loop. Each function here may be NULL, and gets the state. */
struct local_type {
    size_t size;
    /* The state is all zero before this, which returns false with no memory. */
    bool (*start)(floop *loop, void *state);
    /* The first step of floop_destroy. When it returns, no other thread may still be touching the
     * program's memory. It must not run the poller. */
    floop_fn *stop;
    /* The last step. Every id has ended, and the poller has made its last callback. */
    floop_fn *finish;
};

/* The loop's state of that type. It is NULL with no memory, and no error is set. */
void *local_get(floop *loop, const struct local_type *type);

#endif
