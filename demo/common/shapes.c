/* Round shapes are cut from one picture of a disc, which gives them smooth edges. */
#include <math.h>

#include "parts.h"
#include "screen.h"

enum {
    DISC_RADIUS = 24,
    DISC_SIZE = 2 * DISC_RADIUS,
};

SDL_Texture *demo_disc_create(SDL_Renderer *renderer)
{
    SDL_Color pixels[DISC_SIZE][DISC_SIZE];
    for (int y = 0; y < DISC_SIZE; y++) {
        for (int x = 0; x < DISC_SIZE; x++) {
            const double distance = hypot(x + 0.5 - DISC_RADIUS, y + 0.5 - DISC_RADIUS);
            pixels[y][x] =
                demo_fade((SDL_Color){255, 255, 255, 255}, (DISC_RADIUS - distance) / 1.5 + 0.5);
        }
    }
    SDL_Texture *disc = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                          SDL_TEXTUREACCESS_STATIC, DISC_SIZE, DISC_SIZE);
    if (disc) {
        SDL_UpdateTexture(disc, NULL, pixels, sizeof pixels[0]);
        SDL_SetTextureBlendMode(disc, SDL_BLENDMODE_BLEND);
        SDL_SetTextureScaleMode(disc, SDL_ScaleModeLinear);
    }
    return disc;
}

SDL_Color demo_fade(SDL_Color color, double opacity)
{
    color.a = (Uint8)lround(color.a * fmax(0, fmin(1, opacity)));
    return color;
}

void demo_clear(const struct demo_screen *screen, SDL_Color color)
{
    SDL_SetRenderDrawColor(screen->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderClear(screen->renderer);
}

void demo_rect(const struct demo_screen *screen, SDL_FRect rect, SDL_Color color)
{
    if (rect.w <= 0 || rect.h <= 0)
        return;
    /* Blending is slow without a GPU, and an opaque colour needs none. */
    SDL_SetRenderDrawBlendMode(screen->renderer,
                               color.a == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(screen->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(screen->renderer, &rect);
    SDL_SetRenderDrawBlendMode(screen->renderer, SDL_BLENDMODE_BLEND);
}

static void draw_disc(const struct demo_screen *screen, const SDL_Rect *part, SDL_FRect place,
                      SDL_Color color)
{
    SDL_SetTextureColorMod(screen->disc, color.r, color.g, color.b);
    SDL_SetTextureAlphaMod(screen->disc, color.a);
    SDL_RenderCopyF(screen->renderer, screen->disc, part, &place);
}

void demo_rounded_rect(const struct demo_screen *screen, SDL_FRect rect, float radius,
                       SDL_Color color)
{
    const float r = floorf(fminf(radius, fminf(rect.w, rect.h) / 2));
    const float right = rect.x + rect.w - r;
    const float bottom = rect.y + rect.h - r;
    for (int corner = 0; corner < 4; corner++) {
        const int column = corner % 2;
        const int row = corner / 2;
        const SDL_Rect part = {column * DISC_RADIUS, row * DISC_RADIUS, DISC_RADIUS, DISC_RADIUS};
        draw_disc(screen, &part, (SDL_FRect){column ? right : rect.x, row ? bottom : rect.y, r, r},
                  color);
    }
    demo_rect(screen, (SDL_FRect){rect.x + r, rect.y, rect.w - 2 * r, r}, color);
    demo_rect(screen, (SDL_FRect){rect.x, rect.y + r, rect.w, rect.h - 2 * r}, color);
    demo_rect(screen, (SDL_FRect){rect.x + r, bottom, rect.w - 2 * r, r}, color);
}

void demo_circle(const struct demo_screen *screen, float x, float y, float radius, SDL_Color color)
{
    draw_disc(screen, NULL, (SDL_FRect){x - radius, y - radius, 2 * radius, 2 * radius}, color);
}
