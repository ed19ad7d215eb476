/* The names of phases and kinds. */
#include <frameloop/inspect.h>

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
