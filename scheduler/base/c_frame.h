/* A note of a C function's frame, from which to tell later whether the function is still running.
 * An exception or a longjmp can end a function without a word to it. */
#ifndef SCHEDULER_BASE_C_FRAME_H
#define SCHEDULER_BASE_C_FRAME_H

#include <stdbool.h>
#include <stdint.h>

#include "scheduler/platform/thread_stack.h"

struct c_frame {
    const void *const *address; /* NULL if frames cannot be told apart */
    /* What the word above `address` holds while the function runs. NULL if this processor keeps its
     * return address elsewhere. */
    const void *return_address;
};

/* The frame of the function in which this is written, or into which that is inlined. */
#ifdef __wasm__
/* There a function has no return address to read, and may have no frame either. */
#define THIS_C_FRAME ((struct c_frame){0})
#else
#define THIS_C_FRAME c_frame_of(__builtin_frame_address(0), __builtin_return_address(0))
#endif

static inline struct c_frame c_frame_of(const void *const *address, const void *return_address)
{
    const bool is_above = address[1] == return_address;
    return (struct c_frame){address, is_above ? return_address : NULL};
}

/* Whether `frame` and `here`, the frame that asks, are both on the thread's own stack. A
 * coroutine's stack may be an array in an older frame of that one, but then has room below `here`.
 */
static inline bool c_frame_shares_thread_stack(struct c_frame frame, const void *here)
{
    const uintptr_t least_room = 4096;
    const bool is_far_below = (uintptr_t)frame.address + least_room < (uintptr_t)here;
    return thread_stack_holds(here) && thread_stack_holds(frame.address) &&
           !(is_far_below && thread_stack_is_left());
}

/* How hard to look. Walking the stack is for a call that would otherwise be refused. */
enum scrutiny {
    BY_TRACES,
    BY_WALKING
};

/* True only if `frame` has ended. It must be on the same stack as `here`, the frame that asks.
 * Stacks grow down, so one at or below `here` has. One above it has if other calls have written
 * over its return address, or if its place is now within another function's frame. */
static inline bool c_frame_has_ended(struct c_frame frame, const void *here, enum scrutiny scrutiny)
{
    if (frame.address && (uintptr_t)frame.address <= (uintptr_t)here)
        return true;
    if (!frame.return_address)
        return false;
    if (thread_stack_peek(frame.address + 1) != frame.return_address)
        return true;
    const uintptr_t found = scrutiny == BY_WALKING ? thread_stack_return_address(frame.address) : 0;
    return found && found != (uintptr_t)frame.return_address;
}

#endif
