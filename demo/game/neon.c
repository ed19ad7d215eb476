#include "neon.h"

static SDL_Vertex vertex(struct vec at, SDL_Color color)
{
    return (SDL_Vertex){.position = {at.x, at.y}, .color = color};
}

static void add_triangle(struct neon *neon, SDL_Vertex a, SDL_Vertex b, SDL_Vertex c)
{
    if (neon->count == NEON_BATCH)
        neon_flush(neon);
    neon->vertices[neon->count++] = a;
    neon->vertices[neon->count++] = b;
    neon->vertices[neon->count++] = c;
}

void neon_triangle(struct neon *neon, struct vec a, struct vec b, struct vec c, SDL_Color color)
{
    add_triangle(neon, vertex(a, color), vertex(b, color), vertex(c, color));
}

static void add_fringe(struct neon *neon, struct vec from, struct vec to, struct vec out,
                       SDL_Color color)
{
    const SDL_Vertex far_from = vertex(vec_add(from, out), faded(color, 0));
    const SDL_Vertex far_to = vertex(vec_add(to, out), faded(color, 0));
    add_triangle(neon, vertex(from, color), vertex(to, color), far_to);
    add_triangle(neon, vertex(from, color), far_to, far_from);
}

void neon_streak(struct neon *neon, struct vec from, struct vec to, float width, SDL_Color color)
{
    const struct vec out = vec_polar(vec_angle(vec_sub(to, from)) + FULL_TURN / 4, width);
    add_fringe(neon, from, to, out, color);
    add_fringe(neon, from, to, vec_scale(out, -1), color);
}

void neon_outline(struct neon *neon, const struct vec *corners, int count, SDL_Color color)
{
    for (int i = 0; i < count; i++) {
        const struct vec next = corners[(i + 1) % count];
        neon_streak(neon, corners[i], next, 7, faded(color, 0.25F));
        neon_streak(neon, corners[i], next, 1.7F, color);
    }
}

void neon_flush(struct neon *neon)
{
    SDL_SetRenderDrawBlendMode(neon->renderer, SDL_BLENDMODE_BLEND);
    SDL_RenderGeometry(neon->renderer, NULL, neon->vertices, neon->count, NULL, 0);
    neon->count = 0;
}

SDL_Color faded(SDL_Color color, float opacity)
{
    color.a = (Uint8)((float)color.a * SDL_clamp(opacity, 0, 1));
    return color;
}
