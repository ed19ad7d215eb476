/* Tells ASan, TSan and valgrind about a change of stacks. A plain build keeps only valgrind's
 * notes, which cost a few instructions for each new stack. */
#ifndef WEBAPI_FIBER_TOOLS_H
#define WEBAPI_FIBER_TOOLS_H

#include <stddef.h>

#include "scheduler/hints.h"

#if UNDER_ASAN
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#endif
#if UNDER_TSAN
#include <sanitizer/tsan_interface.h>
#endif
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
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
#if UNDER_ASAN
    __lsan_register_root_region(bottom, size);
#elif UNDER_TSAN
    notes->inside = __tsan_create_fiber(0);
#endif
#ifdef VALGRIND_STACK_REGISTER
    notes->valgrind_id = VALGRIND_STACK_REGISTER(bottom, bottom + size);
#endif
}

static inline void tools_remove_stack(const struct tool_notes *notes)
{
    (void)notes;
#if UNDER_ASAN
    __lsan_unregister_root_region(notes->bottom, notes->size);
    __asan_unpoison_memory_region(notes->bottom, notes->size);
#elif UNDER_TSAN
    __tsan_destroy_fiber(notes->inside);
#endif
#ifdef VALGRIND_STACK_DEREGISTER
    VALGRIND_STACK_DEREGISTER(notes->valgrind_id);
#endif
}

/* A round trip is: entering, entered, leaving, left. */
static ALWAYS_INLINE void tools_entering(struct tool_notes *notes)
{
    (void)notes;
#if UNDER_ASAN
    __sanitizer_start_switch_fiber(&notes->outside, notes->bottom, notes->size);
#elif UNDER_TSAN
    notes->outside = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(notes->inside, 0);
#endif
}

static ALWAYS_INLINE void tools_entered(struct tool_notes *notes)
{
    (void)notes;
#if UNDER_ASAN
    __sanitizer_finish_switch_fiber(notes->inside, &notes->outer_bottom, &notes->outer_size);
#endif
}

static ALWAYS_INLINE void tools_leaving(struct tool_notes *notes)
{
    (void)notes;
#if UNDER_ASAN
    __sanitizer_start_switch_fiber(&notes->inside, notes->outer_bottom, notes->outer_size);
#elif UNDER_TSAN
    __tsan_switch_to_fiber(notes->outside, 0);
#endif
}

static ALWAYS_INLINE void tools_left(const struct tool_notes *notes)
{
    (void)notes;
#if UNDER_ASAN
    __sanitizer_finish_switch_fiber(notes->outside, NULL, NULL);
#endif
}

#endif
