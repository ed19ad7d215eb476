#include "scheduler/inspect/names.h"

floop_phase shown_phase(enum phase phase)
{
    static const floop_phase shown[PHASES] = {
        [PHASE_NONE] = FLOOP_PHASE_NONE,   [PHASE_TIMERS] = FLOOP_PHASE_TIMERS,
        [PHASE_TASKS] = FLOOP_PHASE_TASKS, [PHASE_PENDING] = FLOOP_PHASE_PENDING,
        [PHASE_POLL] = FLOOP_PHASE_POLL,   [PHASE_CHECK] = FLOOP_PHASE_CHECK,
        [PHASE_CLOSE] = FLOOP_PHASE_CLOSE, [PHASE_IDLE] = FLOOP_PHASE_IDLE,
        [PHASE_FRAME] = FLOOP_PHASE_FRAME, [PHASE_CHORE] = FLOOP_PHASE_CLOSE,
    };
    return shown[phase];
}

floop_kind shown_kind(enum kind kind)
{
    static const floop_kind shown[KINDS] = {
        [KIND_TIMEOUT] = FLOOP_KIND_TIMEOUT,
        [KIND_INTERVAL] = FLOOP_KIND_INTERVAL,
        [KIND_TASK] = FLOOP_KIND_TASK,
        [KIND_IMMEDIATE] = FLOOP_KIND_IMMEDIATE,
        [KIND_FRAME] = FLOOP_KIND_FRAME,
        [KIND_IDLE] = FLOOP_KIND_IDLE,
        [KIND_IDLE_TIMEOUT] = FLOOP_KIND_TIMEOUT,
        [KIND_IO] = FLOOP_KIND_IO,
        [KIND_WATCH] = FLOOP_KIND_WATCH,
        [KIND_CLOSE] = FLOOP_KIND_CLOSE,
        [KIND_LISTENER] = FLOOP_KIND_LISTENER,
        [KIND_TICK] = FLOOP_KIND_TICK,
        [KIND_MICROTASK] = FLOOP_KIND_MICROTASK,
        [KIND_REACTION] = FLOOP_KIND_REACTION,
        [KIND_ASYNC] = FLOOP_KIND_ASYNC,
        [KIND_FOREIGN] = FLOOP_KIND_FOREIGN,
    };
    return shown[kind];
}

const char *floop_phase_name(floop_phase phase)
{
    static const char *const names[] = {
        [FLOOP_PHASE_NONE] = "none",   [FLOOP_PHASE_TIMERS] = "timers",
        [FLOOP_PHASE_TASKS] = "tasks", [FLOOP_PHASE_PENDING] = "pending",
        [FLOOP_PHASE_POLL] = "poll",   [FLOOP_PHASE_CHECK] = "check",
        [FLOOP_PHASE_CLOSE] = "close", [FLOOP_PHASE_IDLE] = "idle",
        [FLOOP_PHASE_FRAME] = "frame",
    };
    return (size_t)phase < sizeof names / sizeof names[0] ? names[phase] : "unknown";
}

const char *floop_kind_name(floop_kind kind)
{
    static const char *const names[] = {
        [FLOOP_KIND_TIMEOUT] = "timeout",
        [FLOOP_KIND_INTERVAL] = "interval",
        [FLOOP_KIND_TASK] = "task",
        [FLOOP_KIND_IMMEDIATE] = "immediate",
        [FLOOP_KIND_FRAME] = "frame",
        [FLOOP_KIND_IDLE] = "idle",
        [FLOOP_KIND_IO] = "io",
        [FLOOP_KIND_WATCH] = "watch",
        [FLOOP_KIND_CLOSE] = "close",
        [FLOOP_KIND_LISTENER] = "listener",
        [FLOOP_KIND_TICK] = "tick",
        [FLOOP_KIND_MICROTASK] = "microtask",
        [FLOOP_KIND_REACTION] = "reaction",
        [FLOOP_KIND_ASYNC] = "async",
        [FLOOP_KIND_FOREIGN] = "foreign",
    };
    return (size_t)kind < sizeof names / sizeof names[0] ? names[kind] : "unknown";
}
