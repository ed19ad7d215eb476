#include "view.h"

#include <inttypes.h>
#include <math.h>

enum {
    MARGIN = 20,
    LANES_TOP = 84,
    LANE_HEIGHT = 88,
    LANE_GAP = 8,
    PLOT_LEFT = 268,
    BAR_PITCH = 5,
    PLOT_WIDTH = LANE_HISTORY * BAR_PITCH - 1,
    PLOT_HEIGHT = 40,
    UPDATE_HEIGHT = 10, /* of one update in a bar */
    BALL_RADIUS = 9,
    BALL_SPEED = 500, /* pixels a second, in a lane that updates once in each step's time */
    TRAIL_FRAMES = 18,
    LEGEND_TOP = 471,
    KEYS_TOP = 504,
};

#define SMALL_TEXT(...) ((struct demo_style){.size = 12, .color = DEMO_MUTED, __VA_ARGS__})

static SDL_Color color_of(uint64_t updates)
{
    if (updates == 1)
        return DEMO_GREEN;
    return updates == 0 ? DEMO_RED : DEMO_AMBER;
}

/* A longer step moves the ball further, so a cap makes it coarser and no slower. */
static float ball_x(const struct lane *lane, uint64_t updates)
{
    const uint64_t travelled = updates * lane->step_ms * BALL_SPEED / 1000;
    return (float)(PLOT_LEFT + BALL_RADIUS + travelled % (PLOT_WIDTH - 2 * BALL_RADIUS));
}

/* The trail shows where the ball was in each recent frame, so even spacing is smooth motion. */
static void draw_track(const struct demo_screen *screen, const struct lane *lane, float y)
{
    demo_rect(screen, (SDL_FRect){PLOT_LEFT, y, PLOT_WIDTH, 1}, DEMO_LINE);
    uint64_t updates = lane->presented;
    for (int age = 1; age <= TRAIL_FRAMES && updates > 0; age++) {
        updates -= lane->history[age - 1];
        const SDL_Color color = color_of(lane->history[age - 1]);
        demo_circle(screen, ball_x(lane, updates), y, 3,
                    demo_fade(color, 1 - 0.8 * age / TRAIL_FRAMES));
    }
    demo_circle(screen, ball_x(lane, lane->presented), y, BALL_RADIUS, DEMO_TEXT);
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
    demo_text(screen, left, top + 13, (struct demo_style){.size = 16, .bold = true}, "%s",
              lane->title);
    demo_text(screen, left, top + 40, SMALL_TEXT(), "%s", lane->note);
    demo_text(screen, left, top + 58, SMALL_TEXT(), "%.2f updates a frame",
              frames ? (double)lane->presented / (double)frames : 0);
    draw_track(screen, lane, top + 19);
    draw_plot(screen, lane, frames, top + LANE_HEIGHT - 14);
    draw_count(screen, 830, top + 21, "skipped", lane->skipped, DEMO_RED);
    draw_count(screen, 898, top + 21, "doubled", lane->doubled, DEMO_AMBER);
}

static void draw_pace(const struct demo_screen *screen, const struct state *state)
{
    const struct pace *pace = &state->pace;
    const struct pace_sample *now = pace_now(pace);
    const struct demo_style plain = {.size = 13, .color = DEMO_MUTED};
    const struct demo_style clock = {.size = 13, .color = DEMO_BLUE, .bold = true};
    const float y = 52;
    float x = MARGIN;
    x += demo_text(screen, x, y, plain, "Paced by ");
    x += demo_text(screen, x, y, clock, "%s", pace_clock_name(pace->clock, state->settings.cap));
    x += demo_text(screen, x, y, plain, "  ·  display %.1f Hz  ·  now %.1f fps  ·  ",
                   pace->display_hz, now->ms > 0 ? now->frames * 1000.0 / now->ms : 0);
    x += demo_text(screen, x, y, plain, "%" PRIu64 " missed, ", pace->missed);
    demo_text(screen, x, y, plain, "%" PRIu64 " shown", state->lanes.frames);
}

static void draw_load(const struct demo_screen *screen, const struct load *load)
{
    const float right = VIEW_WIDTH - MARGIN;
    const float width = 220;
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

static void draw_legend(const struct demo_screen *screen, const struct pace_sample *now)
{
    static const char *const meanings[] = {"none: skipped", "one", "more: doubled"};
    float x = MARGIN;
    x += demo_text(screen, x, LEGEND_TOP, SMALL_TEXT(), "Updates in each presented frame");
    for (unsigned updates = 0; updates < SDL_arraysize(meanings); updates++) {
        demo_circle(screen, x + 22, LEGEND_TOP + 8, 4, color_of(updates));
        x += 32 + demo_text(screen, x + 32, LEGEND_TOP, SMALL_TEXT(), "%s", meanings[updates]);
    }
    demo_text(screen, VIEW_WIDTH - MARGIN, LEGEND_TOP, SMALL_TEXT(.align = DEMO_RIGHT),
              "Drawing takes %.1f to %.1f ms", now->least_drawing_ms, now->most_drawing_ms);
}

static void draw_keys(const struct demo_screen *screen, const struct settings *settings)
{
    const struct settings_names names = settings_name(settings);
    const struct {
        float left, width;
        const char *key, *label, *value;
    } keys[] = {
        {MARGIN, 24, "C", "Cap: ", names.cap},
        {220, 24, "U", "Drawing: ", names.drawing},
        {420, 24, "P", "Prefer: ", names.preference},
        {660, 84, "Up, Down", "Load", ""},
        {862, 40, "Esc", "Quit", ""},
    };
    const struct demo_style on_key = {.size = 12, .align = DEMO_CENTER, .bold = true};
    const struct demo_style label = {.size = 13, .color = DEMO_MUTED};
    const struct demo_style value = {.size = 13, .bold = true};
    for (size_t i = 0; i < SDL_arraysize(keys); i++) {
        const SDL_FRect key = {keys[i].left, KEYS_TOP - 3, keys[i].width, 22};
        demo_rounded_rect(screen, key, 5, DEMO_LINE);
        demo_text(screen, key.x + key.w / 2, KEYS_TOP + 1, on_key, "%s", keys[i].key);
        float x = key.x + key.w + 8;
        x += demo_text(screen, x, KEYS_TOP, label, "%s", keys[i].label);
        if (*keys[i].value)
            demo_text(screen, x, KEYS_TOP, value, "%s", keys[i].value);
    }
}

void view_draw(const struct demo_screen *screen, const struct state *state)
{
    demo_clear(screen, DEMO_BACKGROUND);
    demo_text(screen, MARGIN, 17, (struct demo_style){.size = 24, .bold = true},
              "Timers against animation frames");
    draw_pace(screen, state);
    draw_load(screen, &state->load);
    for (int i = 0; i < LANE_COUNT; i++)
        draw_lane(screen, &state->lanes.lane[i], state->lanes.frames,
                  (float)(LANES_TOP + i * (LANE_HEIGHT + LANE_GAP)));
    draw_legend(screen, pace_now(&state->pace));
    draw_keys(screen, &state->settings);
}
