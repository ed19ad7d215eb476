/* Fibers on Asyncify, which suspends by returning from each call and saving its variables.
 *
 * Emscripten's own fibers unwind the whole stack for each switch, and so cannot be used under a
 * handler of the page's that must return a value. Here a resume is a call through JavaScript, and
 * a suspension unwinds only as far as that. */
#include <emscripten/stack.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

#include "scheduler/base/list.h"
#include "scheduler/platform/crashes.h"
#include "scheduler/platform/fiber_pool.h"
#include "scheduler/platform/output.h"
#include "scheduler/platform/web/javascript.h"

enum {
    STACK_ALIGNMENT = 16,
    UNTOUCHED = 0x5AFE57AC
};

/* Asyncify's own description of where it saves calls. */
struct saved_calls {
    char *next;
    char *end;
};

/* The C stack grows down from the end of `room`, and the saved calls up from its start. */
struct stack {
    struct fiber fiber;
    char *end;
    char *pointer; /* of the C stack, while the fiber is not running */
    struct saved_calls saved;
    bool is_suspended;
    uint32_t canary; /* WebAssembly has no guard pages. */
    alignas(STACK_ALIGNMENT) char room[];
};

/* clang-format off */

/* The limits exist with -sSTACK_OVERFLOW_CHECK=2. This cannot be part of floop_web_enter: at -O3 an
 * old Emscripten drops the exports that only a suspending function uses. */
EM_JS(void, floop_web_move_stack, (uintptr_t pointer, uintptr_t top, uintptr_t bottom), {
    if (Module["___set_stack_limits"])
        Module["___set_stack_limits"](top, bottom);
    stackRestore(pointer);
})

/* If the fiber's code calls emscripten_sleep, that unwinds and rewinds through this function too.
 */
SUSPENDING_JS(floop_web_enter, (struct fiber *fiber, struct saved_calls *saved), {
    if (saved && Asyncify.state == Asyncify.State.Normal)
        _asyncify_start_rewind(saved);
    _floop_web_serve(fiber);
    if (Asyncify.state == Asyncify.State.Normal)
        _asyncify_stop_unwind();
})

/* This is called a second time as the fiber is rewound. */
SUSPENDING_JS(floop_web_leave, (struct saved_calls *saved, bool *is_suspended), {
    if (HEAPU8[is_suspended >>> 0] ^= 1)
        _asyncify_start_unwind(saved);
    else
        _asyncify_stop_rewind();
})

/* clang-format on */

JS_USES(floop_web_fiber, "$stackRestore")

void floop_web_serve(struct fiber *fiber);

EMSCRIPTEN_KEEPALIVE void floop_web_serve(struct fiber *fiber)
{
    fiber_serve(fiber);
}

static struct stack *stack_of(const struct fiber *fiber)
{
    return CONTAINER_OF(fiber, struct stack, fiber);
}

struct fiber *fiber_new(size_t size)
{
    size -= size % STACK_ALIGNMENT;
    struct stack *stack = aligned_alloc(STACK_ALIGNMENT, sizeof *stack + size);
    if (!stack)
        return NULL;
    char *end = stack->room + size;
    *stack = (struct stack){.end = end, .pointer = end, .canary = UNTOUCHED};
    return &stack->fiber;
}

void fiber_free(struct fiber *fiber)
{
    free(stack_of(fiber));
}

/* WebAssembly has no bad accesses. The one crash that can be heard of is found by fiber_suspend. */
static crash_fn *crash_listener;

void crashes_watch(crash_fn *fn)
{
    crash_listener = fn;
}

void crashes_leave_thread(void)
{
}

bool fiber_has_overflowed(const struct fiber *fiber, const void *address)
{
    return address == &stack_of(fiber)->canary;
}

void fiber_suspend(struct fiber *fiber)
{
    struct stack *stack = stack_of(fiber);
    const uintptr_t pointer = emscripten_stack_get_current();
    if (stack->canary != UNTOUCHED || pointer < (uintptr_t)stack->room) {
        if (crash_listener)
            crash_listener(&stack->canary);
        output_report("an async function has overflowed its stack; raise FLOOP_LIMIT_ASYNC_STACK");
        abort();
    }
    stack->pointer = stack->room + (pointer - (uintptr_t)stack->room);
    stack->saved = (struct saved_calls){stack->room, stack->pointer};
    floop_web_leave(&stack->saved, &stack->is_suspended);
}

bool fiber_resume(struct fiber *fiber)
{
    static struct stack *running; /* It is NULL for the thread's own stack. */
    struct stack *stack = stack_of(fiber);
    struct stack *outer = running;
    const uintptr_t pointer = emscripten_stack_get_current();
    const uintptr_t top = outer ? (uintptr_t)outer->end : emscripten_stack_get_base();
    const uintptr_t bottom = outer ? (uintptr_t)outer->room : emscripten_stack_get_end();
    running = stack;
    floop_web_move_stack((uintptr_t)stack->pointer, (uintptr_t)stack->end, (uintptr_t)stack->room);
    floop_web_enter(fiber, stack->is_suspended ? &stack->saved : NULL);
    floop_web_move_stack(pointer, top, bottom);
    running = outer;
    return !fiber->fn;
}

static bool is_within(const struct stack *stack, uintptr_t address)
{
    return address >= (uintptr_t)stack->room && address <= (uintptr_t)stack->end;
}

bool fiber_holds(const struct fiber *fiber, const void *address)
{
    return is_within(stack_of(fiber), (uintptr_t)address);
}

bool fiber_is_current(const struct fiber *fiber)
{
    return is_within(stack_of(fiber), emscripten_stack_get_current());
}

/* Emscripten keeps them in JavaScript, or in the engine. */
void *fiber_find_cxx_exceptions(void)
{
    return NULL;
}
