/* Looking at the stack that the system gave the calling thread. */
#ifndef SCHEDULER_PLATFORM_THREAD_STACK_H
#define SCHEDULER_PLATFORM_THREAD_STACK_H

#include <stdbool.h>
#include <stdint.h>

/* Whether `address` lies in that stack. False if the system cannot tell. */
bool thread_stack_holds(const void *address);

/* Reads a word of a frame that is live. It may be one that the frame has never written, or that a
 * sanitizer guards. */
const void *thread_stack_peek(const void *const *word);

/* Where the live function whose frame holds `address` will return to, or 0 if that cannot be found.
 * This is slow. */
uintptr_t thread_stack_return_address(const void *address);

/* True if a walk from the caller ends before the thread's first frame, as it does on a coroutine's
 * stack, even one that lies within the thread's. This is slow. */
bool thread_stack_is_left(void);

#endif
