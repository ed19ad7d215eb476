/* Overflows one async function's stack so far as to land in another's locals, past the guard.
 * With stack probes it must crash first. It is in the common subset of C and C++. */
#include <alloca.h>
#include <stdint.h>
#include <stdio.h>

#include <frameloop/frameloop.h>

enum {
    LOCALS_SIZE = 16 * 1024
};

/* The middle of the locals on the lower of the two stacks. */
static uintptr_t target = UINTPTR_MAX;

static __attribute__((noinline)) void overflow_by(size_t size)
{
    volatile char *buffer = (volatile char *)alloca(size);
    buffer[0] = 1;
}

static floop_result overflow_or_suffer(floop *loop, void *data)
{
    (void)data;
    volatile char locals[LOCALS_SIZE] = {0};
    const uintptr_t start = (uintptr_t)locals;
    if (start < target)
        target = start + LOCALS_SIZE / 2;

    floop_await(floop_sleep(loop, 1, NULL));
    if (start > target) {
        fputs("overflowing\n", stderr);
        overflow_by(start - target);
    }

    floop_await(floop_sleep(loop, 1, NULL));
    for (size_t i = 0; i < LOCALS_SIZE; i++)
        if (locals[i]) {
            fputs("corrupted\n", stderr);
            break;
        }
    return floop_nothing();
}

int main(void)
{
    floop *loop = floop_create(NULL);
    floop_async(loop, overflow_or_suffer, NULL);
    floop_async(loop, overflow_or_suffer, NULL);
    const int error = floop_run(loop);
    floop_destroy(loop);
    return error != 0;
}
