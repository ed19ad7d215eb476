/* Tells ASan, TSan and valgrind about a change of stacks. */
#ifndef SCHEDULER_PLATFORM_POSIX_FIBER_CHECKERS_H
#define SCHEDULER_PLATFORM_POSIX_FIBER_CHECKERS_H

#include "scheduler/base/hints.h"
#include "scheduler/platform/posix/checkers.h"

#if UNDER_TSAN
#include <sanitizer/tsan_interface.h>
#endif

struct tool_notes {
    char *bottom;
    size_t size;
    const void *outer_bottom;
    size_t outer_size;
    void *inside, *outside; /* the sanitizer's own record of each side */
    unsigned valgrind_id;
};

static inline void tools_add_stack(struct tool_notes *notes, char *bottom, size_t size)
{
    notes->bottom = bottom;
    notes->size = size;
    notes->valgrind_id = VALGRIND_STACK_REGISTER(bottom, bottom + size);
    if (asan_is_present())
        __lsan_register_root_region(bottom, size);
#if UNDER_TSAN
    notes->inside = __tsan_create_fiber(0);
#endif
}

static inline void tools_remove_stack(const struct tool_notes *notes)
{
    VALGRIND_STACK_DEREGISTER(notes->valgrind_id);
    if (asan_is_present()) {
        __lsan_unregister_root_region(notes->bottom, notes->size);
        __asan_unpoison_memory_region(notes->bottom, notes->size);
    }
#if UNDER_TSAN
    __tsan_destroy_fiber(notes->inside);
#endif
}

/* A switch to a fiber and back calls these four in order: tools_entering on the outer stack,
 * tools_entered and tools_leaving on the fiber's, and tools_left on the outer one. */
static ALWAYS_INLINE void tools_entering(struct tool_notes *notes)
{
    if (asan_is_present())
        __sanitizer_start_switch_fiber(&notes->outside, notes->bottom, notes->size);
#if UNDER_TSAN
    notes->outside = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(notes->inside, 0);
#endif
}

static ALWAYS_INLINE void tools_entered(struct tool_notes *notes)
{
    if (asan_is_present())
        __sanitizer_finish_switch_fiber(notes->inside, &notes->outer_bottom, &notes->outer_size);
}

static ALWAYS_INLINE void tools_leaving(struct tool_notes *notes)
{
    if (asan_is_present())
        __sanitizer_start_switch_fiber(&notes->inside, notes->outer_bottom, notes->outer_size);
#if UNDER_TSAN
    __tsan_switch_to_fiber(notes->outside, 0);
#endif
}

static ALWAYS_INLINE void tools_left(const struct tool_notes *notes)
{
    if (asan_is_present())
        __sanitizer_finish_switch_fiber(notes->outside, NULL, NULL);
}

#endif
