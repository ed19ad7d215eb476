/* A loop's state. Each part is changed by the file of the same name; the rest only read it. */
#ifndef SCHEDULER_STATE_H
#define SCHEDULER_STATE_H

#include <stdatomic.h>

#include <uv.h>

#include <frameloop/error.h>
#include <frameloop/extend.h>
#include <frameloop/loop.h>

#include "scheduler/base/arena.h"
#include "scheduler/base/free_list.h"
#include "scheduler/base/list.h"
#include "scheduler/base/loans.h"
#include "scheduler/frames/pacer.h"
#include "scheduler/platform/linux/alarm.h"
#include "scheduler/platform/linux/clock.h"
#include "scheduler/platform/linux/doorbell.h"
#include "scheduler/records/queues.h"
#include "scheduler/records/wheel.h"

enum {
    LIMIT_COUNT = FLOOP_LIMIT_POOL_QUEUE + 1,
    DEEPEST_FOREIGN = 32
};

struct guard {
    _Atomic(void *) admitted; /* the owner while its calls need no second look; else NULL */
    void *owner;
    bool closing;
    unsigned hooks; /* release functions and other hooks in progress */
};

struct clock {
    bool is_virtual;
    nanos origin;
    nanos virtual_now;
    size_t holds;         /* by operations */
    size_t program_holds; /* by floop_hold_clock */
};

/* A callback that is running. */
struct stack_entry {
    struct stack_entry *below;
    const char *name;
    const struct context *context;
    size_t loan_mark;
    floop_kind kind;
    slot slot;
    uint32_t origin;
};

struct stack {
    struct stack_entry *top;
    struct loans *loans; /* `own_loans`, or the running async function's */
    struct loans own_loans;
};

/* A stretch of time, and the callback that spent it. */
struct suspect {
    const char *name;
    uint32_t origin;
    nanos spent;
};

struct blame {
    const char *last_name; /* the callback that returned last */
    uint32_t last_origin;
    nanos charged_until;
    struct suspect of_task;  /* the longest since the clock was last checked */
    struct suspect of_frame; /* the longest since the last frame began */
    nanos long_task;
    floop_report_fn *hook;
    void *hook_data;
};

struct timing {
    /* A recent reading. Between callbacks, no deadline lies between it and the true time. */
    nanos now;
    nanos timer_at;         /* the first timer's deadline */
    uint64_t trusted_until; /* the step at which the clock is read, whatever `wire` says */
    struct tripwire wire;
    bool tasks_held; /* a posted task would not fit before the frame */
    bool steps_are_short;
    uint64_t read_at_step;
    uint64_t moved_at_step;   /* the step at which `now` last changed */
    nanos task_cost;          /* of posted tasks, of late */
    uint64_t posted_in_frame; /* how many frames there had been when a posted task last ran */
    nanos tick_allowance;
};

struct job_queue {
    struct job *head, *tail;
};

struct microtasks {
    size_t waiting; /* in the three queues */
    struct job_queue ticks, microtasks, afterwards;
    bool past_ticks; /* the checkpoint has moved on to microtasks */
    uint64_t ran;    /* in this checkpoint */
    nanos began;     /* as if no pause had come in between */
    nanos spent;     /* before the run ended, if this checkpoint is paused */
    bool reported;
    struct arena plain_jobs;
};

struct callbacks {
    size_t live;
    size_t weak;
    size_t of_kind[KIND_COUNT];
    floop_id tag; /* the top bits of each id, which tell this loop's from others' */
    struct free_list free_extras;
};

struct deadlines {
    nanos phase_time; /* when the timers phase began; -1 outside it */
    uint32_t next_sequence;
    unsigned nesting;                    /* of the timer that is running, or 0 */
    nanos shortest[DEEPEST_NESTING + 1]; /* the clamp, by the caller's nesting */
};

struct idle_period {
    uint64_t age_limit; /* requests from this age on wait for the next period */
    nanos end;
    nanos deadline;         /* the last that a callback was given */
    uint64_t steps, frames; /* the period is over when either count has moved */
};

struct inputs {
    floop_id *ids;
    size_t count;
    bool waiting;
    nanos gather_at;
};

enum frame_stage {
    FRAME_NOT_RUNNING,
    FRAME_INPUT,
    FRAME_CALLBACKS,
    FRAME_PRESENT
};

struct frames {
    nanos start_at; /* of the requested frame; NEVER if the loop must not start one */
    enum frame_stage stage;
    struct frame_plan plan;
    uint64_t age_limit;
    uint64_t steps_at_end;
    nanos tasks_until; /* after a slow frame, runnable tasks go first until then */
    nanos started, ended;
    floop_frame info;
    floop_display display;
    double chosen_hz; /* the option; 0 if the display decides */
    struct {
        floop_fn *wanted;
        void *data;
        bool asked;
        bool ticked; /* the frame in progress has this time and period */
        double time, period;
    } host;
    struct pacer pacer;
};

struct poller {
    nanos asked_at;
    uint64_t asked_at_step;
    unsigned deferred; /* the most that a poll had no time for, while any of those wait */
    bool must_ask;
    bool sleeping;
    int (*run_libuv)(uv_loop_t *uv, uv_run_mode mode); /* uv_run, unless sockets wrap it */
    uv_loop_t uv;
    struct alarm alarm;
    uv_poll_t alarm_watch;
    uv_prepare_t before_sleep;
};

/* A slice bounds how long one phase may keep the others waiting. */
#define SLICE_TIME MILLISECOND
enum {
    SLICE_STEPS = 1024
};

struct turn {
    floop_phase phase;
    uint64_t age_limit; /* callbacks from this age on wait for the next turn */
    uint64_t first_step;
    nanos slice_end;
    bool was_cut_by_frame; /* the last frame was the last thing that its run did */
};

enum run_mode {
    RUN_NONE,
    RUN_WAITING,  /* floop_run and its like, which may sleep */
    RUN_DISPATCH, /* the host does the waiting */
    RUN_NO_TURN,  /* a frame or a checkpoint, on the host's behalf */
};

struct run {
    enum run_mode mode;
    bool stopped;      /* end after this callback */
    bool finishing;    /* end after this task's microtasks, or this frame */
    bool owes_turn;    /* time is not up before a turn has ended */
    size_t owed_tasks; /* nor before these: delayed tasks that fell due by the end point */
    nanos began, end;
    uint64_t work_before; /* steps and frames, when the run began */
};

struct floop {
    struct guard guard;
    uint64_t steps; /* tasks, and the bounded steps of the timers phase between them */
    struct chrome_trace *trace;
    struct stack stack;
    struct timing timing;
    struct turn turn;
    struct run run;
    struct microtasks microtasks;
    struct queues queues;
    struct callbacks callbacks;
    struct blame blame;
    struct clock clock;
    size_t limits[LIMIT_COUNT];
    struct slab slab;
    struct deadlines deadlines;
    struct idle_period idle;
    struct inputs inputs;
    floop_stats stats;     /* the totals that are not derived */
    uint64_t silent_steps; /* those that ran no callback */
    uint32_t last_origin;  /* of the last trace */
    struct list locals;
    struct doorbell doorbell;
    struct frames frames;
    struct poller poller;
    struct stack_entry foreign[DEEPEST_FOREIGN];
    struct wheel wheel;
};

/* Reads the clock. */
static inline nanos loop_time(const floop *loop)
{
    return loop->clock.is_virtual ? loop->clock.virtual_now : monotonic_time() - loop->clock.origin;
}

static inline bool loop_clock_is_held(const floop *loop)
{
    return loop->clock.holds > 0 || loop->clock.program_holds > 0;
}

static inline floop_phase loop_phase(const floop *loop)
{
    if (loop->run.mode == RUN_NONE)
        return FLOOP_PHASE_NONE;
    if (loop->frames.stage != FRAME_NOT_RUNNING)
        return FLOOP_PHASE_FRAME;
    return loop->run.mode == RUN_NO_TURN ? FLOOP_PHASE_NONE : loop->turn.phase;
}

/* Has the loop read the clock and look at its deadlines after the current callback. */
static inline void loop_interrupt(floop *loop)
{
    loop->timing.trusted_until = 0;
}

#endif
