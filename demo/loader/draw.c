#include "draw.h"

#include <math.h>

#define DOTS 12
#define SPINNER_X 150.0F
#define SPINNER_Y 230.0F
#define LEFT 300.0F
#define RIGHT (WINDOW_WIDTH - 36.0F)
#define ROW_HEIGHT 78.0F

static SDL_Color job_color(int index)
{
    return (SDL_Color[JOB_COUNT]){DEMO_BLUE, DEMO_VIOLET, DEMO_AMBER, DEMO_GREEN}[index];
}

/* A comet for each job. They move at a steady speed, so that a dropped frame would show. */
static void draw_spinner(const struct demo_screen *screen, double time_ms)
{
    for (int ring = 0; ring < JOB_COUNT; ring++) {
        const float radius = 102 - 23 * (float)ring;
        const double head = time_ms / (420 - 70 * ring) + 2 * ring;
        for (int dot = DOTS; dot-- > 0;) {
            const double angle = head - 13.0 * dot / radius;
            const float strength = 1 - (float)dot / DOTS;
            demo_circle(screen, SPINNER_X + radius * (float)cos(angle),
                        SPINNER_Y + radius * (float)sin(angle), 2 + 4.5F * strength,
                        demo_fade(job_color(ring), strength));
        }
    }
}

static void draw_job(const struct demo_screen *screen, const struct job *job, float top,
                     SDL_Color color)
{
    const float share = (float)job->done / (float)job->workload->rounds;
    const struct demo_style note = {.size = 13, .color = DEMO_MUTED};
    demo_text(screen, LEFT, top, (struct demo_style){.bold = true}, "%s", job->name);
    demo_text(screen, RIGHT, top, (struct demo_style){.color = color, .align = DEMO_RIGHT}, "%d%%",
              (int)(100 * share));
    demo_rect(screen, (SDL_FRect){LEFT, top + 26, RIGHT - LEFT, 6}, DEMO_LINE);
    demo_rect(screen, (SDL_FRect){LEFT, top + 26, (RIGHT - LEFT) * share, 6}, color);
    demo_text(screen, LEFT, top + 39, note, "%s", job->news);
}

void draw_loader(const struct demo_screen *screen, floop *loop, const struct job jobs[JOB_COUNT])
{
    floop_stats stats;
    floop_get_stats(loop, &stats);

    demo_clear(screen, DEMO_BACKGROUND);
    demo_text(screen, 36, 28, (struct demo_style){.size = 22, .bold = true},
              "Four jobs and one animation, on one loop");
    draw_spinner(screen, floop_current_frame(loop)->time);
    demo_text(screen, SPINNER_X, 368,
              (struct demo_style){.color = DEMO_MUTED, .align = DEMO_CENTER}, "Missed frames: %llu",
              (unsigned long long)stats.missed_frames);
    for (int i = 0; i < JOB_COUNT; i++)
        draw_job(screen, &jobs[i], 96 + ROW_HEIGHT * (float)i,
                 jobs[i].state == JOB_FAILED ? DEMO_RED : job_color(i));
}
