/* Stacks that a function can be suspended on, and a pool of them. */
#ifndef SCHEDULER_PLATFORM_FIBER_H
#define SCHEDULER_PLATFORM_FIBER_H

#include <stdbool.h>
#include <stddef.h>

struct fiber;

struct fiber_pool {
    struct fiber *first;
    size_t count;
};

typedef void fiber_fn(void *argument);

/* Returns a fiber with a stack of `size` or more, or NULL with no memory. Its first resume calls
 * `fn`. */
struct fiber *fiber_take(struct fiber_pool *pool, size_t size, fiber_fn *fn, void *argument);

/* Runs the fiber until it suspends or its function returns, and says whether it returned. */
bool fiber_resume(struct fiber *fiber);

/* Returns from fiber_resume. Only the fiber itself may call this. */
void fiber_suspend(struct fiber *fiber);

bool fiber_is_current(const struct fiber *fiber);

/* True if `address` lies in the fiber's stack. */
bool fiber_holds(const struct fiber *fiber, const void *address);

/* True if a crash at `address` means that the fiber has run out of stack. */
bool fiber_has_overflowed(const struct fiber *fiber, const void *address);

/* Where the program's C++ runtime keeps this thread's exceptions, of which each fiber needs its
 * own. NULL if there is no such runtime, or it cannot be found from here. */
void *fiber_find_cxx_exceptions(void);

/* A fiber whose function has not returned is freed, not pooled. */
void fiber_give(struct fiber_pool *pool, struct fiber *fiber);

void fiber_pool_free(struct fiber_pool *pool);

#endif
