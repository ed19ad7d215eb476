/* floop-compare: one animation on timers and on frame requests, under the same load. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <frameloop/sdl.h>

#include "flags.h"
#include "options.h"
#include "summary.h"
#include "view.h"

static const double HEADLESS_SECONDS = 3;
static const double LOAD_STEP = 10;

struct compare {
    struct options options;
    struct demo_screen screen;
    struct lanes lanes;
    struct load load;
};

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    struct compare *compare = data;
    lanes_count_frame(&compare->lanes, frame, floop_now(loop));
    view_draw(&compare->screen, &compare->lanes, &compare->load);
    floop_request_animation_frame(loop, draw, compare);
}

static void time_is_up(floop *loop, void *data)
{
    (void)data;
    floop_stop(loop);
}

static void on_event(floop *loop, const SDL_Event *event, void *data)
{
    struct load *load = data;
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_QUIT || key == SDLK_ESCAPE || key == SDLK_q)
        floop_stop(loop);
    else if (key == SDLK_UP || key == SDLK_PLUS || key == SDLK_EQUALS)
        load->percent = SDL_min(load->percent + LOAD_STEP, 100);
    else if (key == SDLK_DOWN || key == SDLK_MINUS)
        load->percent = SDL_max(load->percent - LOAD_STEP, 0);
}

/* The lanes start together inside a frame, so each has a whole period before the first count. */
static void start(floop *loop, const floop_frame *frame, void *data)
{
    (void)frame;
    struct compare *compare = data;
    view_draw(&compare->screen, &compare->lanes, &compare->load);
    lanes_start(&compare->lanes, loop);
    load_start(&compare->load, loop);
    floop_request_animation_frame(loop, draw, compare);
}

static bool run(struct compare *compare)
{
    const double ms = compare->options.seconds * 1000;
    floop *loop = floop_create(&(floop_options){.clamp = compare->options.clamp});
    floop_sdl *sdl =
        loop ? floop_sdl_attach(loop, &(floop_sdl_options){.renderer = compare->screen.renderer})
             : NULL;
    const bool ran = sdl && floop_sdl_listen(sdl, FLOOP_SDL_ANY_EVENT, on_event, &compare->load) &&
                     floop_request_animation_frame(loop, start, compare) &&
                     (ms == 0 || floop_set_timeout(loop, time_is_up, ms, NULL)) &&
                     floop_run(loop) == 0;
    if (!ran)
        warnx("%s", floop_last_error_message());
    floop_destroy(loop);
    return ran;
}

static bool report(const struct compare *compare)
{
    const struct options *options = &compare->options;
    const bool printed = options->json
                             ? summary_print_json(&compare->lanes)
                             : summary_print_table(&compare->lanes, compare->load.percent);
    if (!printed)
        warn("cannot write the results");
    if (!options->screenshot)
        return printed;
    view_draw(&compare->screen, &compare->lanes, &compare->load);
    return demo_screenshot(&compare->screen, options->screenshot) && printed;
}

int main(int argc, char **argv)
{
    struct compare compare = {0};
    struct options *options = &compare.options;
    if (!options_parse(argc, argv, options)) {
        fputs("Try 'floop-compare --help'.\n", stderr);
        return DEMO_EXIT_USAGE;
    }
    if (options->help) {
        options_print_help();
        return EXIT_SUCCESS;
    }
    if (!demo_open(&compare.screen, "floop-compare", VIEW_WIDTH, VIEW_HEIGHT))
        return EXIT_FAILURE;
    if (compare.screen.headless) {
        if (options->seconds == 0)
            options->seconds = HEADLESS_SECONDS;
        warnx("no display: running for %g s on the timer grid", options->seconds);
    }

    lanes_init(&compare.lanes, options->clamp);
    compare.load.percent = options->load;
    const bool succeeded = run(&compare) && report(&compare);
    demo_close(&compare.screen);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
