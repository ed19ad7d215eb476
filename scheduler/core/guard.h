/* Who may call the loop, and when. seams/calls.h has the checks themselves. */
#ifndef SCHEDULER_CORE_GUARD_H
#define SCHEDULER_CORE_GUARD_H

#include "scheduler/host.h"
#include "scheduler/state.h"

void guard_init(floop *loop);

/* From now on the loop refuses new work. */
void guard_close(floop *loop);

/* Sends every call to where the checked mode can find that the loop has been destroyed. */
static inline void guard_disown(floop *loop)
{
    loop->guard.owner = NULL;
}

/* Sends the owner's next call through floop_check, which wakes the host or refuses the call. */
void guard_look_twice(floop *loop);

/* True if this thread's calls can skip floop_check. `loop` may be NULL. */
bool guard_is_open(const floop *loop);

/* The program's code that runs between these two is a hook. */
static inline void guard_begin_hook(floop *loop)
{
    loop->guard.hooks++;
}

static inline void guard_end_hook(floop *loop)
{
    loop->guard.hooks--;
    host_note_return(loop);
}

/* guard_release inside a run, whose end tells the host of everything. */
static inline void guard_release_in_run(floop *loop, floop_release_fn *release, void *data)
{
    loop->guard.hooks++;
    release(data);
    loop->guard.hooks--;
}

/* An exception or longjmp has left all the hooks but the oldest `hooks`. */
static inline void guard_return_to(floop *loop, unsigned hooks)
{
    loop->guard.hooks = hooks;
}

/* From now on the loop refuses to run. */
static inline void guard_note_skipped_run(floop *loop, const char *callback)
{
    loop->guard.run_left_from = callback;
}

#endif
