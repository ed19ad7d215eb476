/* Surviving an exception or a longjmp out of a callback.
 *
 * Either skips our C frames, and tells us nothing. So while a frame calls the program's code, it
 * keeps whatever it holds, and whatever the loop points to, in the loop's own memory. If the frame
 * later turns out to have been skipped, its cleanup lets go of that. */
#ifndef SCHEDULER_SEAMS_CLEANUPS_H
#define SCHEDULER_SEAMS_CLEANUPS_H

#include <frameloop/base.h>

#include "scheduler/base/c_frame.h"

/* It runs as a hook, and calls no callback. */
typedef void cleanup_fn(floop *loop, void *state);

/* Adds a cleanup, and returns room for its state, which the caller fills in. If the loop has no
 * room left, this returns `spare`, and there is no cleanup. */
#define cleanup_reserve(loop, fn, spare) \
    cleanup_reserve_at(loop, fn, spare, sizeof *(spare), THIS_C_FRAME)
void *cleanup_reserve_at(floop *loop, cleanup_fn *fn, void *spare, size_t size,
                         struct c_frame frame);

/* The same for a state that is filled in already. Use the copy that this returns in its place. */
#define cleanup_push(loop, fn, state) \
    cleanup_push_at(loop, fn, state, sizeof *(state), THIS_C_FRAME)
void *cleanup_push_at(floop *loop, cleanup_fn *fn, void *state, size_t size, struct c_frame frame);

/* Drops the cleanup without running it. First it runs any that came after it, since the program's
 * code may have caught an exception from a deeper callback. */
void cleanup_pop(floop *loop, void *copy);

/* The same, but it runs the cleanup too, as the frame's usual ending. `fn` is its function. */
void cleanup_finish(floop *loop, cleanup_fn *fn, void *copy);

/* Runs the cleanups of frames that have ended, if they were on the caller's stack. `here` is the
 * address of the frame of a public call, which must never be inlined. */
void cleanups_catch_up(floop *loop, const void *here, enum scrutiny scrutiny);

/* The same, but only once many are waiting. Each public call that runs callbacks begins with this,
 * so that a program can catch again and again. */
#define cleanups_make_room(loop) cleanups_make_room_from(loop, __builtin_frame_address(0))
void cleanups_make_room_from(floop *loop, const void *here);

#endif
