/* Text in the system's sans-serif font. Each line is rendered once, in white, and tinted. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include "parts.h"
#include "screen.h"

enum {
    CACHED_LINES = 192,
    LINE_BYTES = 256,
    DEFAULT_SIZE = 16,
};

struct line {
    SDL_Texture *texture;
    Uint64 last_used;
    int size;
    bool bold;
    char text[LINE_BYTES];
};

struct demo_texts {
    TTF_Font *regular;
    TTF_Font *bold;
    Uint64 uses;
    struct line lines[CACHED_LINES];
};

static TTF_Font *open_font(const char *name)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)name);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *match = FcFontMatch(NULL, wanted, &result);
    FcChar8 *path;
    TTF_Font *font = NULL;
    if (match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch)
        font = TTF_OpenFont((const char *)path, DEFAULT_SIZE);
    else
        SDL_SetError("no font is installed");
    if (font)
        TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    FcPatternDestroy(match);
    FcPatternDestroy(wanted);
    return font;
}

struct demo_texts *demo_texts_create(void)
{
    struct demo_texts *texts = calloc(1, sizeof *texts);
    if (!texts) {
        SDL_OutOfMemory();
        return NULL;
    }
    if (TTF_Init() == 0) {
        texts->regular = open_font("sans-serif");
        texts->bold = open_font("sans-serif:bold");
    }
    if (texts->regular && texts->bold)
        return texts;
    demo_texts_destroy(texts);
    return NULL;
}

void demo_texts_destroy(struct demo_texts *texts)
{
    if (!texts)
        return;
    for (size_t i = 0; i < CACHED_LINES && texts->lines[i].texture; i++)
        SDL_DestroyTexture(texts->lines[i].texture);
    TTF_CloseFont(texts->regular);
    TTF_CloseFont(texts->bold);
    TTF_Quit();
    free(texts);
}

static SDL_Texture *render_line(const struct demo_screen *screen, const struct line *line)
{
    TTF_Font *font = line->bold ? screen->texts->bold : screen->texts->regular;
    TTF_SetFontSize(font, line->size);
    SDL_Surface *surface =
        TTF_RenderUTF8_Blended(font, line->text, (SDL_Color){255, 255, 255, 255});
    SDL_Texture *texture = surface ? SDL_CreateTextureFromSurface(screen->renderer, surface) : NULL;
    SDL_FreeSurface(surface);
    return texture;
}

/* Finds the line in the cache, or renders it in place of the one that was used longest ago. */
static SDL_Texture *cached_line(const struct demo_screen *screen, struct line *wanted)
{
    struct demo_texts *texts = screen->texts;
    struct line *oldest = texts->lines;
    wanted->last_used = ++texts->uses;
    for (struct line *line = texts->lines; line < texts->lines + CACHED_LINES; line++) {
        if (line->size == wanted->size && line->bold == wanted->bold &&
            strcmp(line->text, wanted->text) == 0) {
            line->last_used = wanted->last_used;
            return line->texture;
        }
        if (line->last_used < oldest->last_used)
            oldest = line;
    }
    wanted->texture = render_line(screen, wanted);
    if (!wanted->texture)
        return NULL;
    if (oldest->texture)
        SDL_DestroyTexture(oldest->texture);
    *oldest = *wanted;
    return oldest->texture;
}

float demo_text(const struct demo_screen *screen, float x, float y, struct demo_style style,
                const char *format, ...)
{
    struct line line = {.size = style.size > 0 ? style.size : DEFAULT_SIZE, .bold = style.bold};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    SDL_Texture *texture = cached_line(screen, &line);
    if (!texture)
        return 0;

    SDL_Color color = style.color;
    if (!(color.r || color.g || color.b || color.a))
        color = DEMO_TEXT;
    SDL_SetTextureColorMod(texture, color.r, color.g, color.b);
    SDL_SetTextureAlphaMod(texture, color.a);

    SDL_Rect place = {.x = (int)lroundf(x), .y = (int)lroundf(y)};
    SDL_QueryTexture(texture, NULL, NULL, &place.w, &place.h);
    if (style.align != DEMO_LEFT)
        place.x -= style.align == DEMO_CENTER ? place.w / 2 : place.w;
    SDL_RenderCopy(screen->renderer, texture, NULL, &place);
    return (float)place.w;
}
