#include "attachment.h"

#include <pthread.h>

#include <frameloop/extend.h>

/* Other threads only ask who the owner is, in order to be refused. */
static pthread_mutex_t owner_lock = PTHREAD_MUTEX_INITIALIZER;
static floop *owner;

static floop_sdl *first;

int attachments_claim(floop *loop)
{
    pthread_mutex_lock(&owner_lock);
    if (!owner)
        owner = loop;
    const bool claimed = owner == loop;
    pthread_mutex_unlock(&owner_lock);
    if (!claimed)
        return floop_fail(-EBUSY, "floop_sdl_attach: another loop is reading SDL's events");
    return 0;
}

void attachments_unclaim(void)
{
    pthread_mutex_lock(&owner_lock);
    owner = NULL;
    pthread_mutex_unlock(&owner_lock);
}

floop_sdl *attachments_first(void)
{
    return first;
}

/* The link that points at `sdl`, or else the one that ends the list. */
static floop_sdl **link_to(const floop_sdl *sdl)
{
    floop_sdl **link = &first;
    while (*link && *link != sdl)
        link = &(*link)->next;
    return link;
}

void attachments_add(floop_sdl *sdl)
{
    *link_to(NULL) = sdl;
}

void attachments_remove(floop_sdl *sdl)
{
    *link_to(sdl) = sdl->next;
}

int attachment_check(const floop_sdl *sdl, const char *call)
{
    /* NULL comes from an attach that failed, whose error says more than ours could. */
    if (!sdl && floop_last_error())
        return floop_last_error();
    if (!sdl)
        return floop_fail(FLOOP_EINVAL, "%s: the attachment is NULL", call);
    pthread_mutex_lock(&owner_lock);
    int error = owner ? floop_check(owner, call) : 0;
    if (!error && !(owner && *link_to(sdl)))
        error = floop_fail(FLOOP_ESTALE, "%s: the attachment has ended", call);
    pthread_mutex_unlock(&owner_lock);
    return error;
}

bool attachment_is_intact(const floop_sdl *sdl)
{
    const floop_sdl_options *options = &sdl->options;
    if (!options->window)
        return true;
    return SDL_GetWindowFromID(sdl->window_id) == options->window &&
           (!options->renderer || SDL_GetRenderer(options->window) == options->renderer);
}
