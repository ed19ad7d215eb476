/* floop-game on real vsync, from the first frame of its loading screen: how many of the display's
 * frames does it make? The presents are timed here, so the figure does not rest on the loop's own
 * count. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"
#include "input.h"
#include "period.h"
#include "scene.h"
#include "screen.h"

#define LOOK_EVERY_MS 500
#define PLAY_MS 5500
#define SEED 1

struct presents {
    double period_ns;
    int64_t first_ns, last_ns;
    long made, missed;
};

static void present_and_count(floop *loop, SDL_Window *window, bool paces, void *data)
{
    struct presents *presents = data;
    SDL_RenderPresent(SDL_GetRenderer(window));
    const int64_t now = bench_now_ns();
    const long periods = lround((double)(now - presents->last_ns) / presents->period_ns);
    if (presents->made++ == 0)
        presents->first_ns = now;
    else if (periods > 1)
        presents->missed += periods - 1;
    presents->last_ns = now;
}

static void play(struct game *game, const struct demo_screen *screen, struct presents *presents)
{
    const floop_sdl_options window = {
        .renderer = screen->renderer, .present = present_and_count, .data = presents};
    bench_require(game->loop && game->view && game_start(game) &&
                      input_listen(game, floop_sdl_attach(game->loop, &window)),
                  "cannot start: %s", floop_last_error_message());
    while (game->scene == &loading_scene && !game->failed)
        floop_run_for(game->loop, LOOK_EVERY_MS);
    floop_run_for(game->loop, PLAY_MS);
    bench_require(game->scene == &play_scene && game->world.score > 0,
                  "the game did not get going");
    game_quit(game);
    floop_run(game->loop);
}

/* A compositor that shares our cores can stretch a period without dropping one, which only the
 * second figure shows. */
static void report(const struct presents *presents)
{
    struct bench_row row = {.table = "Pacing on Weston", .unit = "%", .higher_is_better = true};
    const double made = (double)presents->made;
    const double periods = (double)(presents->last_ns - presents->first_ns) / presents->period_ns;
    row.name = "floop-game, loading included: the display's frames made";
    bench_report(&row, BENCH_FRAMELOOP, 100 * made / (made + (double)presents->missed));
    row.name = "floop-game: its frame rate against that of empty frames";
    bench_report(&row, BENCH_FRAMELOOP, 100 * (made - 1) / periods);
}

int main(void)
{
    struct demo_screen screen;
    bench_require(demo_open(&screen, "Drift", FIELD_WIDTH, FIELD_HEIGHT) && !screen.headless,
                  "there is no display");
    char score_file[PATH_MAX];
    snprintf(score_file, sizeof score_file, "%s/floop-bench-score-%d", P_tmpdir, (int)getpid());

    struct presents presents = {.period_ns = 1e6 * bench_period_ms(screen.renderer)};
    struct game game = {
        .loop = floop_create(NULL),
        .view = view_create(&screen),
        .high_score.path = score_file,
        .sky_width = FIELD_WIDTH,
        .sky_height = FIELD_HEIGHT,
        .seed = SEED,
        .autoplay = true,
    };
    play(&game, &screen, &presents);
    bench_require(unlink(score_file) == 0, "the score was not saved");
    report(&presents);

    floop_destroy(game.loop);
    game_release(&game);
    view_destroy(game.view);
    demo_close(&screen);
    return EXIT_SUCCESS;
}
