#include "scheduler/core/cleanups.h"

#include <string.h>

#include "scheduler/core/guard.h"
#include "scheduler/core/stack.h"
#include "scheduler/platform/fiber.h"

struct cleanup {
    struct cleanup *older;
    char *end;      /* of its state */
    cleanup_fn *fn; /* It is NULL once it has begun to run. */
    struct c_frame frame;
    struct coroutine *coroutine;
    unsigned hooks;
    bool is_in_callback;
    max_align_t state[];
};

INLINE_ACROSS_FILES void *cleanup_reserve_at(floop *loop, cleanup_fn *fn, void *spare, size_t size,
                                             struct c_frame frame)
{
    struct cleanups *all = &loop->cleanups;
    char *start = all->newest ? all->newest->end : loop->cleanups.room;
    const size_t alignment = alignof(max_align_t);
    char *end = start + sizeof(struct cleanup) + (size + alignment - 1) / alignment * alignment;
    if (UNLIKELY(end > all->room + CLEANUP_ROOM))
        return spare;
    struct cleanup *made = (void *)start;
    made->older = all->newest;
    made->end = end;
    made->fn = fn;
    made->frame = frame;
    made->coroutine = loop->stack.running;
    made->hooks = loop->guard.hooks;
    made->is_in_callback = loop->stack.top;
    all->newest = made;
    return made->state;
}

INLINE_ACROSS_FILES void *cleanup_push_at(floop *loop, cleanup_fn *fn, void *state, size_t size,
                                          struct c_frame frame)
{
    void *room = cleanup_reserve_at(loop, fn, state, size, frame);
    return room == state ? state : memcpy(room, state, size);
}

/* Runs the cleanups that are newer than `survivor`, newest first. */
static NEVER_INLINE void run_down_to(floop *loop, const struct cleanup *survivor)
{
    struct cleanups *all = &loop->cleanups;
    const bool was_running = all->are_running;
    all->are_running = true;
    while (all->newest != survivor) {
        struct cleanup *skipped = all->newest;
        stack_return_to(loop, skipped->coroutine);
        guard_return_to(loop, skipped->hooks);
        cleanup_fn *fn = skipped->fn;
        skipped->fn = NULL;
        guard_hook(loop, fn, skipped->state);
        all->newest = skipped->older;
    }
    all->are_running = was_running;
}

/* Makes the cleanup the newest, and returns it. Returns NULL if it had found no room. */
static ALWAYS_INLINE struct cleanup *uncover(floop *loop, void *copy)
{
    if (UNLIKELY((uintptr_t)copy - (uintptr_t)loop->cleanups.room >= CLEANUP_ROOM))
        return NULL;
    struct cleanup *own = CONTAINER_OF(copy, struct cleanup, state);
    if (UNLIKELY(own != loop->cleanups.newest))
        run_down_to(loop, own);
    return own;
}

INLINE_ACROSS_FILES void cleanup_pop(floop *loop, void *copy)
{
    const struct cleanup *own = uncover(loop, copy);
    if (own)
        loop->cleanups.newest = own->older;
}

INLINE_ACROSS_FILES void cleanup_finish(floop *loop, cleanup_fn *fn, void *copy)
{
    struct cleanup *own = uncover(loop, copy);
    if (own)
        own->fn = NULL;
    fn(loop, copy);
    if (own)
        loop->cleanups.newest = own->older;
}

void cleanups_run_all(floop *loop)
{
    run_down_to(loop, NULL);
}

void cleanups_run_callbacks_own(floop *loop)
{
    const struct cleanup *survivor = loop->cleanups.newest;
    while (survivor && survivor->is_in_callback)
        survivor = survivor->older;
    run_down_to(loop, survivor);
}

/* The coroutine whose code is calling. The program's own stacks count as the main one's. */
static const struct coroutine *calling_coroutine(const floop *loop)
{
    const struct coroutine *at = loop->stack.running;
    while (at->fiber && !fiber_is_current(at->fiber))
        at = at->outer;
    return at;
}

void cleanups_catch_up(floop *loop, const void *here, enum scrutiny scrutiny)
{
    const struct cleanup *survivor = loop->cleanups.newest;
    if (!survivor || loop->cleanups.are_running)
        return;
    const struct coroutine *own = calling_coroutine(loop);
    for (const struct cleanup *at = survivor; at; at = at->older) {
        const bool is_on_own_stack =
            at->coroutine == own && (own->fiber || c_frame_shares_thread_stack(at->frame, here));
        if (is_on_own_stack && c_frame_has_ended(at->frame, here, scrutiny))
            survivor = at->older;
    }
    run_down_to(loop, survivor);
}

INLINE_ACROSS_FILES void cleanups_make_room_from(floop *loop, const void *here)
{
    const struct cleanup *newest = loop->cleanups.newest;
    if (UNLIKELY(newest && newest->end - loop->cleanups.room > CLEANUP_ROOM / 4))
        cleanups_catch_up(loop, here, BY_TRACES);
}
