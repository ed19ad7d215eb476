/* Attaches and detaches windows. The first attachment starts the reading of SDL's events, and the
 * end of the last one stops it. */
#include <stdlib.h>

#include <frameloop/extend.h>

#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat/runtime.h"
#include "webapi/sdl/connection.h"
#include "webapi/sdl/display.h"
#include "webapi/sdl/input.h"
#include "webapi/sdl/listeners.h"

static int complete_options(floop_sdl_options *options)
{
    const int error =
        floop_check_reserved(options->reserved, sizeof options->reserved, "floop_sdl_attach");
    if (error)
        return error;
    if (!SDL_WasInit(SDL_INIT_EVENTS))
        return floop_fail(FLOOP_EINVAL,
                          "floop_sdl_attach: call SDL_Init for video or events first");
    if (options->renderer) {
        SDL_Window *window = SDL_RenderGetWindow(options->renderer);
        if (options->window && options->window != window)
            return floop_fail(FLOOP_EINVAL, "floop_sdl_attach: the window is not the renderer's");
        options->window = window;
    }
    if (options->window && SDL_GetWindowID(options->window) == 0)
        return floop_fail(FLOOP_EINVAL, "floop_sdl_attach: %s", SDL_GetError());
    return 0;
}

static bool is_attached(const SDL_Window *window)
{
    for (const struct attachment *sdl = attachments_first(); sdl; sdl = sdl->next) {
        if (sdl->options.window == window && attachment_is_intact(sdl))
            return true;
    }
    return false;
}

/* Once no attachment is left, this frees SDL's event queue for another loop to claim. */
static void let_go_if_unused(floop *loop)
{
    if (attachments_first())
        return;
    input_stop(loop);
    attachments_unclaim();
}

static void end_attachment(floop *loop, void *self)
{
    struct attachment *sdl = self;
    attachments_remove(sdl);
    display_remove(sdl);
    listeners_cancel_all(sdl);
    free(sdl);
    let_go_if_unused(loop);
}

static struct attachment *add_attachment(floop *loop, const floop_sdl_options *options)
{
    if (options->window && is_attached(options->window)) {
        floop_fail(FLOOP_EINVAL, "floop_sdl_attach: the window is already attached");
        return NULL;
    }
    if (input_start(loop) < 0 || connection_watch(loop, options->window) < 0)
        return NULL;
    struct attachment *sdl = malloc(sizeof *sdl);
    if (!sdl) {
        floop_fail(FLOOP_ENOMEM, "floop_sdl_attach: out of memory");
        return NULL;
    }
    const floop_registration registration = {
        .name = "SDL window", .data = options->data, .ended = end_attachment, .self = sdl};
    *sdl = (struct attachment){
        .loop = loop,
        .id = floop_register(loop, &registration),
        .options = *options,
        .window_id = options->window ? SDL_GetWindowID(options->window) : 0,
    };
    if (!sdl->id) {
        free(sdl);
        return NULL;
    }
    floop_keep_alive(loop, sdl->id, false);
    attachments_add(sdl);
    display_add(sdl);
    return sdl;
}

floop_sdl *floop_sdl_attach(floop *loop, const floop_sdl_options *options)
{
    floop_sdl_options complete = options ? *options : (floop_sdl_options){0};
    if (floop_check(loop, "floop_sdl_attach") < 0 ||
        runtime_check_version("floop_sdl_attach") < 0 || complete_options(&complete) < 0 ||
        attachments_claim(loop) < 0)
        return NULL;
    struct attachment *sdl = add_attachment(loop, &complete);
    let_go_if_unused(loop);
    return sdl ? sdl->handle : NULL;
}

int floop_sdl_detach(floop_sdl *sdl)
{
    if (!sdl)
        return 0;
    const struct attachment *attachment = attachment_require(sdl, "floop_sdl_detach");
    if (!attachment)
        return floop_last_error() == FLOOP_ETHREAD ? FLOOP_ETHREAD : 0;
    floop_cancel(attachment->loop, attachment->id);
    return 0;
}

floop_id floop_sdl_id(const floop_sdl *sdl)
{
    const struct attachment *attachment = attachment_require(sdl, "floop_sdl_id");
    return attachment ? attachment->id : 0;
}
