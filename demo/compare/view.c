#include "view.h"

#include <inttypes.h>
#include <math.h>

enum {
    MARGIN = 20,
    LANES_TOP = 84,
    LANE_HEIGHT = 96,
    LANE_GAP = 8,
    PLOT_LEFT = 268,
    BAR_PITCH = 5,
    PLOT_WIDTH = LANE_HISTORY * BAR_PITCH - 1,
    PLOT_HEIGHT = 40,
    UPDATE_HEIGHT = 10, /* of one update in a bar */
    BALL_RADIUS = 9,
    BALL_STEP = 8, /* pixels for each update */
    TRAIL_FRAMES = 18,
    FOOTER_TOP = 507,
};

#define SMALL_TEXT(...) ((struct demo_style){.size = 12, .color = DEMO_MUTED, __VA_ARGS__})

static SDL_Color color_of(uint64_t updates)
{
    if (updates == 1)
        return DEMO_GREEN;
    return updates == 0 ? DEMO_RED : DEMO_AMBER;
}

static float ball_x(uint64_t updates)
{
    return (float)(PLOT_LEFT + BALL_RADIUS + updates * BALL_STEP % (PLOT_WIDTH - 2 * BALL_RADIUS));
}

/* The trail shows where the ball was in each recent frame, so even spacing is smooth motion. */
static void draw_track(const struct demo_screen *screen, const struct lane *lane, float y)
{
    demo_rect(screen, (SDL_FRect){PLOT_LEFT, y, PLOT_WIDTH, 1}, DEMO_LINE);
    uint64_t updates = lane->presented;
    for (int age = 1; age <= TRAIL_FRAMES && updates > 0; age++) {
        updates -= lane->history[age - 1];
        const SDL_Color color = color_of(lane->history[age - 1]);
        demo_circle(screen, ball_x(updates), y, 3, demo_fade(color, 1 - 0.8 * age / TRAIL_FRAMES));
    }
    demo_circle(screen, ball_x(lane->presented), y, BALL_RADIUS, DEMO_TEXT);
}

static void draw_plot(const struct demo_screen *screen, const struct lane *lane, uint64_t frames,
                      float bottom)
{
    demo_rect(screen, (SDL_FRect){PLOT_LEFT, bottom, PLOT_WIDTH, 1}, DEMO_LINE);
    for (unsigned age = 0; age < LANE_HISTORY && age < frames; age++) {
        const uint64_t updates = lane->history[age];
        const float x = (float)(PLOT_LEFT + (LANE_HISTORY - 1 - age) * BAR_PITCH);
        const float height = fminf((float)updates * UPDATE_HEIGHT, PLOT_HEIGHT);
        const SDL_FRect bar = {x, bottom - height, BAR_PITCH - 1, height};
        const SDL_FRect gap_mark = {x, bottom + 1, BAR_PITCH - 1, 6};
        demo_rect(screen, updates ? bar : gap_mark, color_of(updates));
    }
}

static void draw_count(const struct demo_screen *screen, float x, float y, const char *label,
                       uint64_t count, SDL_Color color)
{
    const struct demo_style number = {
        .size = count < 10000 ? 22 : 14,
        .color = count ? color : DEMO_TEXT,
        .align = DEMO_CENTER,
        .bold = true,
    };
    demo_text(screen, x, y, number, "%" PRIu64, count);
    demo_text(screen, x, y + 29, SMALL_TEXT(.align = DEMO_CENTER), "%s", label);
}

static void draw_lane(const struct demo_screen *screen, const struct lane *lane, uint64_t frames,
                      float top)
{
    const float left = MARGIN + 16;
    demo_rounded_rect(screen, (SDL_FRect){MARGIN, top, VIEW_WIDTH - 2 * MARGIN, LANE_HEIGHT}, 10,
                      DEMO_PANEL);
    demo_text(screen, left, top + 17, (struct demo_style){.size = 16, .bold = true}, "%s",
              lane->title);
    demo_text(screen, left, top + 44, SMALL_TEXT(), "%s", lane->note);
    demo_text(screen, left, top + 62, SMALL_TEXT(), "%.2f updates a frame",
              frames ? (double)lane->presented / (double)frames : 0);
    draw_track(screen, lane, top + 22);
    draw_plot(screen, lane, frames, top + LANE_HEIGHT - 16);
    draw_count(screen, 830, top + 25, "skipped", lane->skipped, DEMO_RED);
    draw_count(screen, 898, top + 25, "doubled", lane->doubled, DEMO_AMBER);
}

static void draw_header(const struct demo_screen *screen, const struct lanes *lanes,
                        const struct load *load)
{
    const float right = VIEW_WIDTH - MARGIN;
    const float width = 220;
    demo_text(screen, MARGIN, 17, (struct demo_style){.size = 24, .bold = true},
              "Timers against animation frames");
    demo_text(screen, MARGIN, 52, (struct demo_style){.size = 13, .color = DEMO_MUTED},
              "%.1f Hz, paced by %s  ·  %" PRIu64 " frames, %" PRIu64 " missed", lanes_hz(lanes),
              lanes_paced_by(lanes), lanes->frames, lanes->missed);

    demo_text(screen, right - width, 22, (struct demo_style){.size = 13}, "Background load");
    demo_text(screen, right, 22, (struct demo_style){.size = 13, .align = DEMO_RIGHT, .bold = true},
              "%.0f%%", load->percent);
    demo_rounded_rect(screen, (SDL_FRect){right - width, 43, width, 6}, 3, DEMO_LINE);
    demo_rounded_rect(
        screen, (SDL_FRect){right - width, 43, roundf(width * (float)load->measured / 100), 6}, 3,
        DEMO_BLUE);
    demo_text(screen, right, 54, SMALL_TEXT(.align = DEMO_RIGHT), "measured %.0f%%",
              load->measured);
}

static void draw_footer(const struct demo_screen *screen)
{
    static const char *const meanings[] = {"none: skipped", "one", "more: doubled"};
    float x = MARGIN;
    x += demo_text(screen, x, FOOTER_TOP, SMALL_TEXT(), "Updates in each presented frame");
    for (unsigned updates = 0; updates < SDL_arraysize(meanings); updates++) {
        demo_circle(screen, x + 22, FOOTER_TOP + 8, 4, color_of(updates));
        x += 32 + demo_text(screen, x + 32, FOOTER_TOP, SMALL_TEXT(), "%s", meanings[updates]);
    }
    demo_text(screen, VIEW_WIDTH - MARGIN, FOOTER_TOP, SMALL_TEXT(.align = DEMO_RIGHT),
              "Up, Down: change the load  ·  Esc: quit");
}

void view_draw(const struct demo_screen *screen, const struct lanes *lanes, const struct load *load)
{
    demo_clear(screen, DEMO_BACKGROUND);
    draw_header(screen, lanes, load);
    for (int i = 0; i < LANE_COUNT; i++)
        draw_lane(screen, &lanes->lane[i], lanes->frames,
                  (float)(LANES_TOP + i * (LANE_HEIGHT + LANE_GAP)));
    draw_footer(screen);
}
