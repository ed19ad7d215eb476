/* What the benchmarks of frameloop itself share. */
#ifndef BENCH_OURS_H
#define BENCH_OURS_H

#include <frameloop/frameloop.h>

#include "harness.h"

/* Fails the benchmark, with frameloop's own message, unless a call `succeeded`. */
static inline void require_ok(bool succeeded)
{
    bench_require(succeeded, "%s", floop_last_error_message());
}

/* Every option has its default, but for the clamp. */
static inline floop *open_loop(void)
{
    floop *loop = floop_create(&(floop_options){.clamp = FLOOP_CLAMP_NONE});
    require_ok(loop);
    return loop;
}

/* Adds one to the size_t at `counter`. */
static inline void count_call(floop *loop, void *counter)
{
    (void)loop;
    ++*(size_t *)counter;
}

#endif
