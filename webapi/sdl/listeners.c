#include "webapi/sdl/listeners.h"

#include <stdlib.h>

#include <frameloop/extend.h>

#include "scheduler/base/list.h"
#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat/events.h"

struct listener {
    struct list link;
    uint64_t serial;
    floop_id id;
    const struct attachment *sdl; /* This is NULL once the attachment is being detached. */
    Uint32 window_id;
    Uint32 event_type;
    bool once;
    floop_sdl_event_fn *fn;
    void *data;
};

/* The listeners of all attachments, oldest first. */
static struct list listeners = {&listeners, &listeners};
static uint64_t last_serial;

/* The event that is being handed out. */
static struct {
    SDL_Event event;
    void *text;
    Uint32 window_id;
    uint64_t last_serial;  /* Listeners with a later serial do not hear the event. */
    struct listener *next; /* The next listener to hear the event, or NULL. */
    bool calling;
} current;

static bool hears_current(const struct listener *listener)
{
    const Uint32 window_id = listener->window_id;
    return listener->serial <= current.last_serial &&
           (listener->event_type == FLOOP_SDL_ANY_EVENT ||
            listener->event_type == current.event.type) &&
           (!window_id || !current.window_id || window_id == current.window_id);
}

static struct listener *listener_at(struct list *link)
{
    return CONTAINER_OF(link, struct listener, link);
}

/* Sets `current.next` to the first listener, from `link` on, that hears the current event. */
static void seek_from(struct list *link)
{
    while (link != &listeners && !hears_current(listener_at(link)))
        link = link->next;
    current.next = link == &listeners ? NULL : listener_at(link);
}

void listeners_begin_event(const struct taken_event *taken)
{
    /* An exception or longjmp may have left the last event's listener. */
    current.calling = false;
    listeners_end_event();
    current.event = taken->event;
    current.text = taken->text;
    current.window_id = event_window_id(&taken->event);
    current.last_serial = last_serial;
    seek_from(listeners.next);
}

bool listeners_pending(void)
{
    return current.next != NULL;
}

void listeners_end_event(void)
{
    if (!current.calling) {
        SDL_free(current.text);
        current.text = NULL;
    }
}

static void call_listener(floop *loop, void *argument)
{
    const struct listener listener = *(const struct listener *)argument;
    if (listener.once)
        floop_cancel(loop, listener.id);
    listener.fn(loop, &current.event, listener.data);
}

bool listeners_call_next(floop *loop)
{
    struct listener *listener = current.next;
    const bool found = listener != NULL;
    if (found) {
        seek_from(listener->link.next);
        current.calling = true;
        floop_invoke(loop, listener->id, call_listener, listener);
        current.calling = false;
    }
    if (!current.next)
        listeners_end_event();
    return found;
}

static void end_listener(floop *loop, void *self)
{
    (void)loop;
    struct listener *listener = self;
    if (current.next == listener)
        seek_from(listener->link.next);
    list_remove(&listener->link);
    free(listener);
}

/* A release function may cancel other listeners, so each search starts afresh. */
void listeners_cancel_all(const struct attachment *sdl)
{
    struct list *link = listeners.next;
    while (link != &listeners) {
        struct listener *listener = listener_at(link);
        if (listener->sdl == sdl) {
            listener->sdl = NULL;
            floop_cancel(sdl->loop, listener->id);
            link = listeners.next;
        } else {
            link = link->next;
        }
    }
}

static floop_id add_listener(const char *call, const floop_sdl *sdl, const char *name,
                             struct listener wanted)
{
    wanted.sdl = attachment_require(sdl, call);
    if (!wanted.sdl)
        return 0;
    if (!wanted.fn) {
        floop_fail(FLOOP_EINVAL, "%s: the callback is NULL", call);
        return 0;
    }
    struct listener *listener = malloc(sizeof *listener);
    if (!listener) {
        floop_fail(FLOOP_ENOMEM, "%s: out of memory", call);
        return 0;
    }
    *listener = wanted;
    listener->window_id = wanted.sdl->window_id;
    listener->serial = ++last_serial;
    listener->id = floop_register(wanted.sdl->loop, &(floop_registration){.name = name,
                                                                          .data = wanted.data,
                                                                          .ended = end_listener,
                                                                          .self = listener});
    if (!listener->id) {
        free(listener);
        return 0;
    }
    list_append(&listeners, &listener->link);
    return listener->id;
}

floop_id floop_sdl_listen_named(floop_sdl *sdl, Uint32 event_type, const char *name,
                                floop_sdl_event_fn *fn, void *data)
{
    return add_listener("floop_sdl_listen", sdl, name,
                        (struct listener){.event_type = event_type, .fn = fn, .data = data});
}

floop_id floop_sdl_listen_once_named(floop_sdl *sdl, Uint32 event_type, const char *name,
                                     floop_sdl_event_fn *fn, void *data)
{
    return add_listener(
        "floop_sdl_listen_once", sdl, name,
        (struct listener){.event_type = event_type, .once = true, .fn = fn, .data = data});
}

floop_id(floop_sdl_listen)(floop_sdl *sdl, Uint32 event_type, floop_sdl_event_fn *fn, void *data)
{
    return floop_sdl_listen_named(sdl, event_type, NULL, fn, data);
}

floop_id(floop_sdl_listen_once)(floop_sdl *sdl, Uint32 event_type, floop_sdl_event_fn *fn,
                                void *data)
{
    return floop_sdl_listen_once_named(sdl, event_type, NULL, fn, data);
}
