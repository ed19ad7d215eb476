#include "view.h"

#include <stdio.h>
#include <stdlib.h>

#include "draw_world.h"
#include "screen.h"

#define MIDDLE (FIELD_WIDTH / 2.0F)
#define MARGIN 22.0F
#define BANNER_SECONDS 2.0F

#define ICE ((SDL_Color){120, 245, 255, 255})
#define PINK ((SDL_Color){255, 110, 190, 255})
#define MIST ((SDL_Color){185, 195, 220, 255})
#define NIGHT ((SDL_Color){4, 5, 15, 255})

struct view {
    const struct demo_screen *screen;
    SDL_Texture *skies[SKY_COUNT];
    struct neon neon;
};

struct view *view_create(const struct demo_screen *screen)
{
    struct view *view = calloc(1, sizeof *view);
    if (view) {
        view->screen = screen;
        view->neon.renderer = screen->renderer;
    }
    return view;
}

void view_destroy(struct view *view)
{
    for (int i = 0; view && i < SKY_COUNT && view->skies[i]; i++)
        SDL_DestroyTexture(view->skies[i]);
    free(view);
}

void view_set_title(struct view *view, const char *scene_name)
{
    char title[64];
    snprintf(title, sizeof title, "Drift: %s", scene_name);
    SDL_SetWindowTitle(view->screen->window, title);
}

void view_add_sky(struct view *view, const struct sky *sky)
{
    SDL_Texture *texture = SDL_CreateTexture(view->screen->renderer, SDL_PIXELFORMAT_ARGB8888,
                                             SDL_TEXTUREACCESS_STATIC, sky->width, sky->height);
    SDL_UpdateTexture(texture, NULL, sky->pixels, sky->width * (int)sizeof *sky->pixels);
    view->skies[sky->number] = texture;
}

static struct demo_style centred(int size, SDL_Color color)
{
    return (struct demo_style){
        .size = size, .color = color, .align = DEMO_CENTER, .bold = size > 18};
}

static void draw_title(struct view *view)
{
    demo_text(view->screen, MIDDLE + 3, 113, centred(84, faded(PINK, 0.75F)), "D R I F T");
    demo_text(view->screen, MIDDLE, 110, centred(84, ICE), "D R I F T");
}

void view_loading(struct view *view, double loaded, double time_ms)
{
    const struct vec start = {MIDDLE - 200, 340};
    const struct body ship = {
        .position = vec_add(start, (struct vec){400 * (float)loaded, 0}),
        .angle = 0.2F * (float)sin(time_ms / 110),
        .radius = 11,
    };
    demo_clear(view->screen, NIGHT);
    neon_streak(&view->neon, start, vec_add(start, (struct vec){400, 0}), 2, faded(MIST, 0.3F));
    neon_streak(&view->neon, start, ship.position, 5, PINK);
    draw_hull(&view->neon, &ship);
    neon_flush(&view->neon);
    draw_title(view);
    demo_text(view->screen, MIDDLE, 380, centred(16, MIST), "Painting the sky");
}

void view_world(struct view *view, const struct world *world, double alpha)
{
    SDL_RenderCopy(view->screen->renderer, view->skies[(world->wave - 1) % SKY_COUNT], NULL, NULL);
    draw_world(&view->neon, world, (float)alpha);
    neon_flush(&view->neon);
}

void view_menu(struct view *view, int best_score, int last_score)
{
    const struct demo_screen *screen = view->screen;
    draw_title(view);
    if (last_score >= 0)
        demo_text(screen, MIDDLE, 235, centred(22, PINK), "GAME OVER   %d", last_score);
    demo_text(screen, MIDDLE, 270, centred(22, DEMO_AMBER), "BEST   %d", best_score);
    demo_text(screen, MIDDLE, 350, centred(22, DEMO_TEXT), "Press Enter or Start");
    demo_text(screen, MIDDLE, 470, centred(16, MIST),
              "← → turn      ↑ thrust      Space fire      Esc pause");
    demo_text(screen, MIDDLE, 498, centred(16, MIST),
              "Gamepad:   stick turn      B thrust      A fire      Start pause");
}

void view_status(struct view *view, const struct world *world, int best_score)
{
    const struct demo_screen *screen = view->screen;
    for (int i = 0; i < world->lives; i++)
        draw_hull(&view->neon, &(struct body){.position = {MARGIN + 9 + 24 * (float)i, 68},
                                              .angle = -FULL_TURN / 4,
                                              .radius = 6});
    neon_flush(&view->neon);

    const struct demo_style corner = {.color = MIST, .align = DEMO_RIGHT};
    demo_text(screen, MARGIN, 16, (struct demo_style){.size = 28, .bold = true}, "%d",
              world->score);
    demo_text(screen, FIELD_WIDTH - MARGIN, 20, corner, "BEST %d",
              SDL_max(best_score, world->score));
    demo_text(screen, FIELD_WIDTH - MARGIN, 42, corner, "WAVE %d", world->wave);
    if (world->wave_age < BANNER_SECONDS)
        demo_text(screen, MIDDLE, 140, centred(40, faded(ICE, BANNER_SECONDS - world->wave_age)),
                  "WAVE %d", world->wave);
}

void view_slow_motion(struct view *view, double rate)
{
    if (rate >= 1)
        return;
    const float depth = 1 - (float)rate;
    demo_rect(view->screen, (SDL_FRect){0, 0, FIELD_WIDTH, FIELD_HEIGHT},
              faded(PINK, 0.16F * depth));
    demo_text(view->screen, MIDDLE, FIELD_HEIGHT - 56, centred(22, faded(ICE, 2 * depth)),
              "SLOW MOTION");
}

void view_pause(struct view *view)
{
    demo_rect(view->screen, (SDL_FRect){0, 0, FIELD_WIDTH, FIELD_HEIGHT}, faded(NIGHT, 0.7F));
    demo_text(view->screen, MIDDLE, 210, centred(56, ICE), "PAUSED");
    demo_text(view->screen, MIDDLE, 300, centred(16, MIST),
              "Enter or Start resumes      Q or Back leaves the game");
}
