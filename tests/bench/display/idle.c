/* Counts the wake-ups of a process whose window is open and still. */
#include <stdio.h>

#include <frameloop/sdl.h>

#include "harness.h"

enum {
    IDLE_MS = 2000
};

static void clear(floop *loop, const floop_frame *frame, void *renderer)
{
    SDL_RenderClear(renderer);
}

static void quit(floop *loop, const SDL_Event *event, void *data)
{
    bench_fail("the window was closed");
}

int main(int argc, char **argv)
{
    bench_require(argc == 2, "usage: %s DISPLAY-NAME", argv[0]);
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("idle", 0, 0, 320, 200, 0), -1,
                                                SDL_RENDERER_PRESENTVSYNC);
    bench_require(renderer, "%s", SDL_GetError());
    floop *loop = floop_create(NULL);
    floop_sdl *sdl = floop_sdl_attach(loop, &(floop_sdl_options){.renderer = renderer});
    bench_require(floop_sdl_listen(sdl, SDL_QUIT, quit, NULL), "%s", floop_last_error_message());
    floop_request_animation_frame(loop, clear, renderer);
    floop_run_for(loop, 1000);

    const double start = floop_now(loop);
    const int64_t before = bench_process_wakeups();
    floop_run_for(loop, IDLE_MS);
    /* The last wake-up is the end of the run. */
    const int64_t wakeups = bench_process_wakeups() - before - 1;
    bench_require(floop_now(loop) - start >= IDLE_MS, "the run ended early");

    char name[80];
    snprintf(name, sizeof name, "Idle window for %d s, %s", IDLE_MS / 1000, argv[1]);
    bench_report(&(struct bench_row){"Waiting", name, "wake-ups", false}, BENCH_FRAMELOOP,
                 (double)wakeups);
    floop_destroy(loop);
    SDL_Quit();
    return 0;
}
