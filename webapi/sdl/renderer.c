#include "webapi/sdl/renderer.h"

#include <string.h>

#include "webapi/sdl/compat/video.h"

/* The renderer whose vsync was set last. On Wayland all windows share one vsync setting, so only
 * this renderer's is in force. */
static const SDL_Renderer *last_set;

static bool uses_opengl(SDL_Renderer *renderer)
{
    return strncmp(video_renderer_name(renderer), "opengl", strlen("opengl")) == 0;
}

static void set_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync, int setting)
{
    /* SDL sets vsync on whichever OpenGL context is current. Only drawing makes a renderer's
     * context current, so we draw a point outside the window. */
    if (uses_opengl(renderer) && SDL_GL_GetCurrentWindow() != SDL_RenderGetWindow(renderer)) {
        SDL_RenderDrawPoint(renderer, -1000, -1000);
        SDL_RenderFlush(renderer);
    }
    SDL_RenderSetVSync(renderer, setting);
    vsync->current = setting;
    vsync->reported = video_renderer_vsync(renderer);
    last_set = renderer;
}

void renderer_read_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync)
{
    vsync->original = vsync->current = vsync->reported = video_renderer_vsync(renderer);
    vsync->found = vsync->reported ? FLOOP_VSYNC_UNKNOWN : FLOOP_VSYNC_OFF;
    last_set = NULL;
}

void renderer_notice_change(SDL_Renderer *renderer, struct renderer_vsync *vsync)
{
    if (video_renderer_vsync(renderer) != vsync->reported)
        renderer_read_vsync(renderer, vsync);
}

void renderer_present(SDL_Renderer *renderer, struct renderer_vsync *vsync, bool paces,
                      bool has_events)
{
    renderer_notice_change(renderer, vsync);
    const bool waits = paces && vsync->found != FLOOP_VSYNC_OFF &&
                       !(has_events && video_renderer_imitates_vsync(renderer));
    const int setting = waits ? vsync->original : 0;
    if (setting != vsync->current || (last_set != renderer && uses_opengl(renderer)))
        set_vsync(renderer, vsync, setting);
    SDL_RenderPresent(renderer);
    if (waits && vsync->found == FLOOP_VSYNC_UNKNOWN && uses_opengl(renderer))
        vsync->found = video_swap_interval() != 0 ? FLOOP_VSYNC_ON : FLOOP_VSYNC_OFF;
}

void renderer_restore_vsync(SDL_Renderer *renderer, struct renderer_vsync *vsync)
{
    if (renderer)
        renderer_notice_change(renderer, vsync);
    if (vsync->current != vsync->original)
        set_vsync(renderer, vsync, vsync->original);
}
