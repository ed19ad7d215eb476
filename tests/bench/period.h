/* A display's real period, for the benchmarks that count frames on Weston. */
#ifndef BENCH_PERIOD_H
#define BENCH_PERIOD_H

#include <SDL.h>

#include "harness.h"

/* Times presents that wait for nothing but the display. Weston claims 60 Hz, and is slower. It is
 * slower still at first, while its desktop fades in, so there are enough samples to outlast that.
 */
static inline double bench_period_ms(SDL_Renderer *renderer)
{
    double intervals[120];
    for (size_t i = 0; i < SDL_arraysize(intervals); i++) {
        const int64_t start = bench_now_ns();
        SDL_PumpEvents();
        SDL_RenderClear(renderer);
        SDL_RenderPresent(renderer);
        intervals[i] = (double)(bench_now_ns() - start) / 1e6;
    }
    return bench_percentile(intervals, SDL_arraysize(intervals), 50);
}

#endif
