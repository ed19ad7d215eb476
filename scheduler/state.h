/* A loop's state, which only the scheduler sees.
 *
 * Any part may read any other. But `loop->NAME` is written only by NAME.c and NAME.h. */
#ifndef SCHEDULER_STATE_H
#define SCHEDULER_STATE_H

#include "scheduler/checks/state.h"
#include "scheduler/core/state.h"
#include "scheduler/frames/state.h"
#include "scheduler/inspect/state.h"
#include "scheduler/queues/state.h"
#include "scheduler/records/state.h"

/* The phases of a turn, in the order in which they run. The program sees a floop_phase instead. */
enum phase {
    PHASE_NONE,
    PHASE_TIMERS,
    PHASE_TASKS,
    PHASE_PENDING,
    PHASE_POLL,
    PHASE_CHECK,
    PHASE_CLOSE,
    PHASE_CHORE,
    PHASE_IDLE,
    PHASE_FRAME, /* The turn is never in this one, since a frame interrupts any of the others. */
    PHASES
};

/* A slice bounds how long one phase may keep the others waiting. */
#define SLICE_TIME MILLISECOND
enum {
    SLICE_STEPS = 1024
};

struct turn {
    enum phase phase;
    uint64_t age_limit;  /* Callbacks from this age on wait for the next turn. */
    uint64_t first_step; /* how many steps there had been when the slice began */
    nanos slice_end;
    bool was_cut_by_frame; /* The last frame was the last thing that its run did. */
};

struct poll_phase {
    struct poller *poller;
    nanos asked_at;
    uint64_t asked_at_step;
    unsigned deferred; /* the most I/O that one poll had no time for, while any of that waits */
    bool must_ask;     /* This run has not asked the poller yet. */
    uint64_t sleeps;
    double asleep_ms;
};

struct host {
    struct doorbell *doorbell;      /* It is NULL until a host asks for it. */
    struct doorbell_caller *caller; /* It is NULL unless the host has a wake callback. */
    bool is_owed_a_call; /* The caller is not armed, and no run is going to end and arm it. */
};

enum {
    DEEPEST_BRACKETS = 32
};

/* The entries of floop_enter, which has no C frame to keep them in. */
struct brackets {
    struct stack_entry entries[DEEPEST_BRACKETS];
};

/* The parts that every callback touches come first. */
struct floop {
    struct guard guard;
    struct steps steps;
    struct tracing tracing;
    struct stack stack;
    struct tripwire tripwire;
    struct timing timing;
    struct turn turn;
    struct run run;
    struct microtasks microtasks;
    struct queues queues;
    struct callbacks callbacks;
    struct blame blame;
    struct clock clock;
    struct limits limits;
    struct slab slab;
    struct deadlines deadlines;
    struct moved_tasks moved_tasks;
    struct idle idle;
    struct inputs inputs;
    struct chores chores;
    struct leftovers leftovers;
    struct poll_phase poll_phase;
    struct next_frame next_frame;
    struct rendering rendering;
    struct host_clock host_clock;
    struct system_frames system_frames;
    struct display display;
    struct pacer pacer;
    struct host host;
    struct reports reports;
    struct checks checks;
    struct interned interned;
    struct data_slot data_slot;
    struct locals locals;
    struct brackets brackets;
    struct cleanups cleanups;
    struct wheel wheel;
    max_align_t annex[];
};

/* Questions that many parts ask. */

static inline bool frame_is_running(const floop *loop)
{
    return loop->rendering.stage != FRAME_NOT_RUNNING;
}

static inline bool frame_is_wanted(const floop *loop)
{
    return !queue_is_empty(&loop->queues, PLACE_FRAME) && !loop->display.attached.hidden;
}

/* True if the program's code is running under one of our calls. */
static inline bool loop_is_busy(const floop *loop)
{
    return loop->run.mode != RUN_NONE || loop->stack.top || loop->guard.hooks > 0;
}

/* The phase that the running callback belongs to. */
static inline enum phase loop_phase(const floop *loop)
{
    if (loop->run.mode == RUN_NONE)
        return PHASE_NONE;
    if (frame_is_running(loop))
        return PHASE_FRAME;
    return loop->run.mode == RUN_NO_TURN ? PHASE_NONE : loop->turn.phase;
}

#endif
