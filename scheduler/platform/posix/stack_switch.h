/* Leaving one stack for another. On x86-64 that takes seven instructions. Elsewhere _setjmp and
 * _longjmp do it, since swapcontext makes a system call each time. */
#ifndef SCHEDULER_PLATFORM_POSIX_STACK_SWITCH_H
#define SCHEDULER_PLATFORM_POSIX_STACK_SWITCH_H

#include <stddef.h>
#include <stdint.h>

#include "scheduler/platform/posix/fiber_checkers.h"

enum {
    STACK_ALIGNMENT = 16
};

enum direction {
    INTO_FIBER,
    OUT_OF_FIBER
};

static ALWAYS_INLINE void tell_tools(enum direction direction, struct tool_notes *notes)
{
    if (direction == INTO_FIBER)
        tools_entering(notes);
    else
        tools_leaving(notes);
}

static inline void *top_of_stack(char *bottom, size_t size)
{
    return bottom + size - (uintptr_t)(bottom + size) % STACK_ALIGNMENT;
}

/* Those two extensions add registers that the list below lacks. */
#if defined __x86_64__ && defined __LP64__ && !defined __AVX512F__ && !defined __APX_F__

/* Where a stack that is not running will go on. */
struct resume_point {
    void *stack_pointer;
    void *frame_pointer;
    void (*code)(void);
};

/* `fn` must not return. Its frame pointer and return address are zero, which ends a backtrace. */
static inline void resume_point_init(struct resume_point *point, char *bottom, size_t size,
                                     void (*fn)(void))
{
    void **return_address = (void **)top_of_stack(bottom, size) - 1;
    *return_address = NULL;
    *point = (struct resume_point){return_address, NULL, fn};
}

/* It is inlined, as the processor mispredicts each return from a call made before the switch. */
static ALWAYS_INLINE void switch_stacks(struct resume_point *from, struct resume_point *to,
                                        enum direction direction, struct tool_notes *notes)
{
    tell_tools(direction, notes);
    __asm__ volatile("lea 1f(%%rip), %%rax\n"
                     "mov %%rsp, (%0)\n"
                     "mov %%rbp, 8(%0)\n"
                     "mov %%rax, 16(%0)\n"
                     "mov (%1), %%rsp\n"
                     "mov 8(%1), %%rbp\n"
                     "jmp *16(%1)\n"
                     "1: endbr64"
                     : "+D"(from), "+S"(to)
                     :
                     : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
                       "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st",
                       "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc",
                       "memory");
}

#else

#include <setjmp.h>

/* POSIX has dropped makecontext, and musl and OpenBSD lack it, so it serves only for the rarer
 * processors. Each of these leaves zeros for the frame pointer and the return address, which end a
 * backtrace. Operand 0 is the stack's top, and 1 is the function. */
#if defined __x86_64__ && defined __LP64__
#define JUMP_TO_STACK(top, fn)                                              \
    __asm__ volatile("mov %0, %%rsp; xor %%ebp, %%ebp; push %%rbp; jmp *%1" \
                     :                                                      \
                     : "c"(top), "a"(fn)                                    \
                     : "memory")
#elif defined __i386__
#define JUMP_TO_STACK(top, fn)                                              \
    __asm__ volatile("mov %0, %%esp; xor %%ebp, %%ebp; push %%ebp; jmp *%1" \
                     :                                                      \
                     : "c"(top), "a"(fn)                                    \
                     : "memory")
#elif defined __aarch64__ && !defined __arm64e__
/* Under branch protection, only x16 and x17 may hold the target of a jump to a function. */
#define JUMP_TO_STACK(top, fn)                                                         \
    __asm__ volatile("mov sp, %0\n mov x16, %1\n mov x29, xzr\n mov x30, xzr\n br x16" \
                     :                                                                 \
                     : "r"(top), "r"(fn)                                               \
                     : "x16", "memory")
#else
#include <ucontext.h>
#endif

struct resume_point {
    jmp_buf registers;
    void (*start)(void); /* It is NULL once the stack has been entered. */
    char *bottom;
    size_t size;
};

static inline void resume_point_init(struct resume_point *point, char *bottom, size_t size,
                                     void (*fn)(void))
{
    *point = (struct resume_point){.start = fn, .bottom = bottom, .size = size};
}

/* This never returns, so ASan is turned off for it. It would leave the frame's memory poisoned. */
__attribute__((no_sanitize_address)) static NEVER_INLINE void
enter_new_stack(struct resume_point *point, struct tool_notes *notes)
{
    void (*const fn)(void) = point->start;
    point->start = NULL;
    tools_entering(notes);
#ifdef JUMP_TO_STACK
    JUMP_TO_STACK(top_of_stack(point->bottom, point->size), fn);
#else
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = point->bottom, .ss_size = point->size};
    context.uc_link = NULL;
    makecontext(&context, fn, 0);
    setcontext(&context);
#endif
}

static NEVER_INLINE void switch_stacks(struct resume_point *from, struct resume_point *to,
                                       enum direction direction, struct tool_notes *notes)
{
    if (_setjmp(from->registers) == 0) {
        if (to->start)
            enter_new_stack(to, notes);
        tell_tools(direction, notes);
        _longjmp(to->registers, 1);
    }
}

#endif

#endif
