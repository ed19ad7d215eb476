#include "webapi/sdl/attachment.h"

#include <frameloop/extend.h>

#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/owner_lock.h"

/* The loop that has claimed SDL's event queue. It is under owner_lock because other threads read
 * it, though only to learn that their call must be refused. */
static floop *owner;

static struct attachment *first;

int attachments_claim(floop *loop)
{
    owner_lock_acquire();
    if (!owner)
        owner = loop;
    const bool claimed = owner == loop;
    owner_lock_release();
    if (!claimed)
        return floop_fail(FLOOP_EBUSY, "floop_sdl_attach: another loop is reading SDL's events");
    return 0;
}

void attachments_unclaim(void)
{
    owner_lock_acquire();
    owner = NULL;
    owner_lock_release();
}

struct attachment *attachments_first(void)
{
    return first;
}

/* Returns the link that points at `sdl`, or else the one that ends the list. */
static struct attachment **link_to(const struct attachment *sdl)
{
    struct attachment **link = &first;
    while (*link && *link != sdl)
        link = &(*link)->next;
    return link;
}

void attachments_add(struct attachment *sdl)
{
    static uintptr_t last_serial;
    sdl->handle = (floop_sdl *)++last_serial; // NOLINT(performance-no-int-to-ptr): never followed
    *link_to(NULL) = sdl;
}

void attachments_remove(struct attachment *sdl)
{
    *link_to(sdl) = sdl->next;
}

static struct attachment *find(const floop_sdl *handle)
{
    struct attachment *sdl = first;
    while (sdl && sdl->handle != handle)
        sdl = sdl->next;
    return sdl;
}

struct attachment *attachment_require(const floop_sdl *handle, const char *call)
{
    if (!handle) {
        /* A NULL handle comes from a failed attach, whose error says more than a new one could. */
        if (!floop_last_error())
            floop_fail(FLOOP_EINVAL, "%s: the attachment is NULL", call);
        return NULL;
    }
    owner_lock_acquire();
    const int error = owner ? floop_check(owner, call) : 0;
    struct attachment *sdl = owner && !error ? find(handle) : NULL;
    owner_lock_release();
    if (!sdl && !error)
        floop_fail(FLOOP_ESTALE, "%s: the attachment has ended", call);
    return sdl;
}

bool attachment_is_intact(const struct attachment *sdl)
{
    const floop_sdl_options *options = &sdl->options;
    if (!options->window)
        return true;
    return SDL_GetWindowFromID(sdl->window_id) == options->window &&
           (!options->renderer || SDL_GetRenderer(options->window) == options->renderer);
}

bool attachment_is_display(const struct attachment *sdl)
{
    const floop_sdl_options *options = &sdl->options;
    return (options->window || options->renderer || options->present) && attachment_is_intact(sdl);
}

bool attachment_is_shown(const struct attachment *sdl)
{
    SDL_Window *window = sdl->options.window;
    return attachment_is_display(sdl) && !(window && video_is_out_of_sight(window));
}

bool attachment_is_visible(const struct attachment *sdl)
{
    return attachment_is_shown(sdl) && !(sdl->events && sdl->events->covered);
}
