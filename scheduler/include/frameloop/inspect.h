/* Looking inside a loop: the call stack, reports, statistics and traces. */
#ifndef FRAMELOOP_INSPECT_H
#define FRAMELOOP_INSPECT_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

typedef enum floop_phase {
    FLOOP_PHASE_NONE, /* outside a run, or before its first turn */
    FLOOP_PHASE_TIMERS,
    FLOOP_PHASE_TASKS,
    FLOOP_PHASE_PENDING,
    FLOOP_PHASE_POLL,
    FLOOP_PHASE_CHECK,
    FLOOP_PHASE_CLOSE,
    FLOOP_PHASE_IDLE,
    FLOOP_PHASE_FRAME, /* a frame, which may interrupt any other phase */
} floop_phase;

/* The kinds of callback. */
typedef enum floop_kind {
    FLOOP_KIND_TIMEOUT,
    FLOOP_KIND_INTERVAL,
    FLOOP_KIND_TASK,
    FLOOP_KIND_IMMEDIATE,
    FLOOP_KIND_FRAME,
    FLOOP_KIND_IDLE,
    FLOOP_KIND_IO,       /* an operation's completion */
    FLOOP_KIND_WATCH,    /* a descriptor, socket or sender, which fires many times */
    FLOOP_KIND_CLOSE,    /* a socket's close callback */
    FLOOP_KIND_LISTENER, /* also anything from floop_register */
    FLOOP_KIND_TICK,
    FLOOP_KIND_MICROTASK,
    FLOOP_KIND_REACTION,
    FLOOP_KIND_ASYNC,
    FLOOP_KIND_FOREIGN, /* between floop_enter and floop_leave, or the program's libuv handle */
} floop_kind;

/* The phase of the running callback. */
FLOOP_API floop_phase floop_current_phase(const floop *loop);

/* Lower-case names, such as "timers" and "microtask". The strings are static. */
FLOOP_API const char *floop_phase_name(floop_phase phase);
FLOOP_API const char *floop_kind_name(floop_kind kind);

/* A callback that is running or waiting. */
typedef struct floop_entry {
    const char *name;
    floop_kind kind;
    floop_id id; /* 0 for kinds that have none */
} floop_entry;

/* Copies up to `capacity` entries of the call stack, innermost first, and returns its depth. */
FLOOP_API size_t floop_call_stack(const floop *loop, floop_entry *entries, size_t capacity);

/* Copies up to `capacity` of the things that keep the loop alive, and returns their count. */
FLOOP_API size_t floop_list_alive(floop *loop, floop_entry *entries, size_t capacity);

typedef enum floop_report_kind {
    FLOOP_REPORT_LONG_TASK,           /* a task and its microtasks took `long_task_ms` or more */
    FLOOP_REPORT_STARVATION,          /* one checkpoint has run 500,000 microtasks, or for 1 s */
    FLOOP_REPORT_UNHANDLED_REJECTION, /* no handler by the checkpoint's end, unless an abort */
    FLOOP_REPORT_MISSED_FRAME,        /* a requested frame came one or more periods late */
    FLOOP_REPORT_TRACE_ERROR,         /* the trace could not be written, and has stopped */
} floop_report_kind;

/* A report, borrowed until the hook returns. Only the loop makes these, so the struct may grow.
 *
 * For a long task, `callback` is the longest of the task and its microtasks. For a missed frame it
 * is the longest callback since the last frame. Either may name a source of input that was slow to
 * gather. For starvation it is the latest microtask, and for a rejection it is where the error
 * arose.
 *
 * `chain` goes up to eight steps back. Without a trace, the loop does not read the clock after
 * every short callback, so among thousands of those the blame is a sample. A long callback is
 * always noticed. */
typedef struct floop_report {
    floop_report_kind kind;
    const char *message;  /* the whole report, as one line */
    const char *callback; /* the name to blame; "" if there is none */
    const char *chain;    /* while tracing, what scheduled it: "parent <- grandparent"; else "" */
    double duration_ms;   /* how long it ran; 0 for errors */
    int error;            /* the rejection's or the trace's code; else 0 */
    /* The rejection's error, with the value that it carries; else NULL. floop_result_retain keeps
     * it past the hook. */
    const struct floop_result *reason;
} floop_report;

/* A report hook. It may schedule, cancel and call floop_stop. */
typedef void floop_report_fn(floop *loop, const floop_report *report, void *data);

/* Replaces the report hook; NULL restores floop_print_report. */
FLOOP_API int floop_on_report(floop *loop, floop_report_fn *fn, void *data);

/* The default hook. It prints the message to standard error, but prints a missed frame only while
 * tracing. If standard error is a broken pipe or a full file, the line is lost and no signal is
 * raised. */
FLOOP_API void floop_print_report(floop *loop, const floop_report *report, void *data);

typedef struct floop_stats {
    /* Since the loop was created. */
    uint64_t frames;
    uint64_t missed_frames; /* periods that passed with no frame, while one was requested */
    uint64_t tasks;         /* callbacks of every phase but frames */
    uint64_t microtasks;    /* with next-ticks, reactions and resumptions */
    uint64_t long_tasks;
    uint64_t sleeps; /* waits in the kernel, each ended by a wake-up */
    double asleep_ms;
    /* The last frame. */
    double frame_ms;   /* its input and callbacks */
    double present_ms; /* its present */
    /* Waiting now. */
    size_t queued_timers;
    size_t queued_tasks;
    size_t queued_immediates;
    size_t queued_frames;
    size_t queued_idle;
    size_t queued_microtasks;
    size_t operations; /* in flight */
    size_t watches;    /* descriptors, sockets and senders */
    uint64_t reserved[8];
} floop_stats;

/* Fills `stats`, in constant time. */
FLOOP_API int floop_get_stats(const floop *loop, floop_stats *stats);

/* Starts writing a trace to `path`, in Chrome's JSON format. Setting FLOOP_TRACE=FILE does this for
 * the first loop of a process; later loops write FILE.2, FILE.3 and so on.
 *
 * Fails if a trace is already on, or with the path and the cause if the file cannot be opened. If a
 * write fails later, the trace stops with one report and the program goes on. A broken pipe or
 * RLIMIT_FSIZE is such a failure, and raises no signal. */
FLOOP_API int floop_trace_start(floop *loop, const char *path);

/* Completes and closes the trace, as floop_destroy also does. Fails if any of it could not be
 * written. With no trace on, it does nothing. */
FLOOP_API int floop_trace_stop(floop *loop);

FLOOP_END_DECLS

#endif
