#include "webapi/sdl/listeners.h"

#include <stdlib.h>

#include <frameloop/extend.h>

#include "scheduler/base/list.h"
#include "webapi/sdl/attachment.h"
#include "webapi/sdl/compat/events.h"

struct listener {
    struct list link;
    struct list bucket_link;
    uint64_t serial;
    floop_id id;
    const struct attachment *sdl;
    Uint32 window_id;
    Uint32 event_type;
    bool once;
    floop_sdl_event_fn *fn;
    void *data;
};

/* The listeners of all attachments, oldest first. */
static struct list listeners = {&listeners, &listeners};
static uint64_t last_serial;

enum {
    TYPE_BUCKETS = 251
};

/* They are also hashed by type, oldest first, so that an event need not pass those of other types.
 * The last bucket has those that hear any event. */
static struct list buckets[TYPE_BUCKETS + 1];

/* The event that is being handed out. */
static struct {
    SDL_Event event;
    void *text;
    Uint32 window_id;
    uint64_t last_serial; /* Listeners with a later serial do not hear the event. */
    /* The next to hear the event, of those for its type and of those for any. Each may be NULL. */
    struct listener *next_typed, *next_any;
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

static struct list *bucket_of(Uint32 event_type)
{
    struct list *bucket =
        &buckets[event_type == FLOOP_SDL_ANY_EVENT ? TYPE_BUCKETS : event_type % TYPE_BUCKETS];
    if (!bucket->next)
        list_init(bucket);
    return bucket;
}

/* The first listener after `link`, in the bucket of this type, that hears the current event. */
static struct listener *seek_after(const struct list *link, Uint32 event_type)
{
    const struct list *bucket = bucket_of(event_type);
    for (struct list *at = link->next; at != bucket; at = at->next) {
        struct listener *listener = CONTAINER_OF(at, struct listener, bucket_link);
        if (hears_current(listener))
            return listener;
    }
    return NULL;
}

/* Moves the current event on, if this listener was to hear it next. */
static void pass(const struct listener *listener)
{
    struct listener **next =
        listener->event_type == FLOOP_SDL_ANY_EVENT ? &current.next_any : &current.next_typed;
    if (*next == listener)
        *next = seek_after(&listener->bucket_link, listener->event_type);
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
    current.next_typed = seek_after(bucket_of(current.event.type), current.event.type);
    current.next_any = seek_after(bucket_of(FLOOP_SDL_ANY_EVENT), FLOOP_SDL_ANY_EVENT);
    if (current.next_typed == current.next_any)
        current.next_typed = NULL;
}

bool listeners_pending(void)
{
    return current.next_typed || current.next_any;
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
    struct listener *listener = current.next_typed;
    if (!listener || (current.next_any && current.next_any->serial < listener->serial))
        listener = current.next_any;
    const bool found = listener != NULL;
    if (found) {
        pass(listener);
        current.calling = true;
        floop_invoke(loop, listener->id, call_listener, listener);
        current.calling = false;
    }
    if (!listeners_pending())
        listeners_end_event();
    return found;
}

static void end_listener(floop *loop, void *self)
{
    (void)loop;
    struct listener *listener = self;
    pass(listener);
    list_remove(&listener->bucket_link);
    list_remove(&listener->link);
    free(listener);
}

/* A release function may cancel other listeners, so the attachment's are first set apart. It may
 * also add some, which the next round finds. */
void listeners_cancel_all(const struct attachment *sdl)
{
    struct list leaving = {&leaving, &leaving};
    for (;;) {
        for (struct list *link = listeners.next, *next; link != &listeners; link = next) {
            next = link->next;
            if (CONTAINER_OF(link, struct listener, link)->sdl != sdl)
                continue;
            list_remove(link);
            list_append(&leaving, link);
        }
        if (list_is_empty(&leaving))
            return;
        for (struct list *link; (link = list_pop(&leaving));)
            floop_cancel(sdl->loop, CONTAINER_OF(link, struct listener, link)->id);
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
    list_append(bucket_of(listener->event_type), &listener->bucket_link);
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
