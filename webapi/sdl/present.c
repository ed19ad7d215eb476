#include "webapi/sdl/present.h"

#include <frameloop/extend.h>

#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/vsyncs.h"

/* A present function may change this, so the `self` that the loop passes could be out of date. */
static struct attachment *pacing;

void present_set_pacing(struct attachment *sdl)
{
    pacing = sdl;
}

/* A host's frame clock tells it too, as a browser does. */
static bool is_told_of_vsync(const struct attachment *sdl)
{
    return vsyncs_pace(sdl) || floop_current_frame(sdl->loop)->paced_by == FLOOP_PACED_BY_HOST;
}

static void call_present_function(struct attachment *sdl, bool paces)
{
    SDL_Window *window = sdl->options.window;
    sdl->options.present(sdl->loop, window, paces, sdl->options.data);
    /* That function may have ended the attachment, and then it no longer paces. */
    if (paces && sdl == pacing && window && SDL_GL_GetCurrentWindow() == window)
        sdl->swaps_at_once = video_swap_interval() == 0;
}

static bool is_unfinished(const struct attachment *sdl)
{
    return sdl->finished_frame != floop_current_frame(sdl->loop)->number;
}

static void mark_finished(struct attachment *sdl)
{
    sdl->finished_frame = floop_current_frame(sdl->loop)->number;
}

static bool present_window(struct attachment *sdl, bool paces)
{
    const floop_sdl_options *options = &sdl->options;
    const bool shows =
        is_unfinished(sdl) && attachment_is_visible(sdl) && (options->present || options->renderer);
    mark_finished(sdl);
    if (shows)
        vsyncs_close_if_stale(sdl);
    if (shows && paces && vsyncs_pace(sdl))
        sdl->events->calls->ask(sdl->events, sdl->finished_frame);
    if (shows && options->present)
        call_present_function(sdl, paces);
    else if (shows)
        renderer_present(options->renderer, &sdl->vsync, paces, is_told_of_vsync(sdl));
    return shows;
}

static struct attachment *next_other_window(void)
{
    struct attachment *sdl = attachments_first();
    while (sdl && (sdl == pacing || !is_unfinished(sdl)))
        sdl = sdl->next;
    return sdl;
}

/* A present function may detach any window, so each search starts afresh. */
void present_other_windows(floop *loop, void *self)
{
    (void)loop;
    (void)self;
    for (struct attachment *sdl = next_other_window(); sdl; sdl = next_other_window())
        present_window(sdl, false);
}

bool present_pacing_window(floop *loop, void *self)
{
    (void)loop;
    (void)self;
    return pacing && present_window(pacing, true);
}

int floop_sdl_skip_present(floop_sdl *sdl)
{
    static const char call[] = "floop_sdl_skip_present";
    struct attachment *attachment = attachment_require(sdl, call);
    if (!attachment)
        return floop_last_error();
    if (floop_current_phase(attachment->loop) != FLOOP_PHASE_FRAME)
        return floop_fail(FLOOP_EINVAL, "%s: no frame is in progress", call);
    mark_finished(attachment);
    return 0;
}
