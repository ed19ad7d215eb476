/* The state of the parts in this folder. */
#ifndef SCHEDULER_CORE_STATE_H
#define SCHEDULER_CORE_STATE_H

#include <stdalign.h>
#include <stdatomic.h>

#include "scheduler/base/list.h"
#include "scheduler/seams/cleanups.h"
#include "scheduler/seams/ids.h"

struct guard {
    /* This is `owner` while that thread's calls can skip floop_check, and otherwise NULL. */
    _Atomic(void *) admitted;
    void *owner; /* the identity of the thread that made the loop */
    bool closing;
    unsigned hooks; /* how many release functions and other hooks are in progress */
    /* The name of the callback from which an exception or longjmp has left a run, or NULL. */
    const char *run_left_from;
};

enum {
    LIMIT_COUNT = FLOOP_LIMIT_LINE + 1
};

struct limits {
    size_t of[LIMIT_COUNT];
};

struct clock {
    bool is_virtual;
    nanos origin; /* the system's time when the loop was made */
    nanos virtual_now;
    size_t holds;         /* the operations that hold virtual time back */
    size_t program_holds; /* the calls of floop_hold_clock that do */
};

/* A step is one task, or one bounded piece of the timers phase's own work. */
struct steps {
    uint64_t count;
    uint64_t silent; /* the steps that ran no callback */
};

enum tripwire_kind {
    TRIP_ALWAYS,
    TRIP_ON_CYCLES,
    TRIP_ON_KERNEL_TICK, /* This is the cheapest, but it lets up to `tick_allowance` pass. */
};

struct tripwire {
    uint64_t trusted_until; /* At this step the clock is read, even if the wire has not tripped. */
    enum tripwire_kind kind;
    uint64_t base;      /* the cycle count or the coarse time at which the wire was set */
    uint64_t allowance; /* the cycles that may pass */
    nanos tick_allowance;
};

struct timing {
    /* A recent reading of the clock. Between callbacks, no deadline lies between it and the true
     * time. */
    nanos now;
    nanos timer_at;  /* the first timer's deadline */
    bool tasks_held; /* A posted task would not fit before the next frame. */
    bool steps_are_short;
    uint64_t read_at_step;
    uint64_t moved_at_step;   /* the step at which `now` last changed */
    nanos task_cost;          /* what a posted task has taken of late */
    uint64_t posted_in_frame; /* how many frames there had been when a posted task last ran */
    nanos long_task;          /* A task that takes this long is reported. */
    uint64_t long_tasks;
};

enum run_mode {
    RUN_NONE,
    RUN_WAITING,  /* floop_run and its like, which may sleep */
    RUN_DISPATCH, /* floop_dispatch, whose host does the waiting */
    RUN_NO_TURN,  /* one frame or one checkpoint, on the host's behalf */
};

struct run {
    enum run_mode mode;
    bool stopped;      /* The run ends after this callback. */
    bool finishing;    /* The run ends after this task's microtasks, or after this frame. */
    bool owes_turn;    /* A run for no time still makes one turn, and this one has not yet. */
    size_t owed_tasks; /* Delayed tasks that fell due before the run's end. They still run. */
    nanos began, end;
    uint64_t work_before; /* how many steps and frames there had been when the run began */
    struct c_frame frame; /* of the call that makes the run */
};

/* A callback that is running. */
struct stack_entry {
    struct stack_entry *below;
    const char *name;
    const struct context *context;
    size_t loan_mark; /* The loans from this index on are its own. */
    enum kind kind;
    slot_number slot;
    uint32_t origin;
};

struct stack {
    struct stack_entry *top;
    struct stack_entry
        base; /* the entry of the task, frame callback or microtask that is running */
    struct coroutine *running; /* It is `main`, unless an async function is running. */
    const char *last_name;     /* the name of the callback that returned last */
    uint32_t last_origin;
    struct coroutine main; /* It stands for the thread's own C stack. */
};

struct data_slot {
    void *data;
    floop_release_fn *release;
};

/* Three quarters of this are enough for 32 listeners that each dispatch an event to the next. */
enum {
    CLEANUP_ROOM = 16 * 1024
};

struct cleanups {
    struct cleanup *newest;
    bool are_running;
    alignas(max_align_t) char room[CLEANUP_ROOM];
};

struct locals {
    struct list all;
};

#endif
