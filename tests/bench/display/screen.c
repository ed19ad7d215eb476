#include "screen.h"

#include <math.h>
#include <time.h>

#include "harness.h"

static double simulated_period;

double screen_now(void)
{
    return (double)bench_now_ns() / 1e6;
}

void screen_sleep_until(double ms)
{
    const int64_t ns = (int64_t)(ms * 1e6);
    const struct timespec until = {.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

SDL_Renderer *screen_open_renderer(void)
{
    SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("pacing", 0, 0, 160, 120, 0), -1,
                                                SDL_RENDERER_PRESENTVSYNC);
    bench_require(renderer, "%s", SDL_GetError());
    return renderer;
}

static void wait_for_beat(void)
{
    screen_sleep_until(ceil(screen_now() / simulated_period) * simulated_period);
}

static double last_beat(size_t frame, double presented)
{
    return floor(presented / simulated_period) * simulated_period;
}

struct screen screen_simulate(double hz)
{
    bench_require(SDL_Init(SDL_INIT_EVENTS) == 0, "%s", SDL_GetError());
    simulated_period = 1000 / hz;
    return (struct screen){.period_ms = simulated_period,
                           .margin_ms = 0.25,
                           .after_present = wait_for_beat,
                           .shown_at = last_beat};
}
