/* Copies the text of an event. SDL3 frees its own at the next pump, which may come before the last
 * listener has heard the event. */
#include <string.h>

#include "webapi/sdl/compat/events.h"

/* With no `room`, it only measures. */
struct copier {
    char *room;
    size_t used;
};

static const char *copy_string(struct copier *copier, const char *text)
{
    if (!text)
        return NULL;
    const size_t size = strlen(text) + 1;
    const char *copy = copier->room ? memcpy(copier->room + copier->used, text, size) : text;
    copier->used += size;
    return copy;
}

/* The array comes first, where the room is aligned for it. It ends with NULL, as SDL's do. */
static const char **copy_list(struct copier *copier, const char *const *list, Sint32 count)
{
    if (!list)
        return NULL;
    const size_t length = (size_t)SDL_max(count, 0);
    const char **copy = (void *)copier->room;
    copier->used = (length + 1) * sizeof *copy;
    for (size_t i = 0; i <= length; i++) {
        const char *item = i < length ? copy_string(copier, list[i]) : NULL;
        if (copy)
            copy[i] = item;
    }
    return copy;
}

static size_t copy_all(SDL_Event *event, void *room)
{
    struct copier copier = {.room = room};
    switch (event->type) {
    case SDL_EVENT_TEXT_EDITING:
        event->edit.text = copy_string(&copier, event->edit.text);
        break;
    case SDL_EVENT_TEXT_EDITING_CANDIDATES:
        event->edit_candidates.candidates = copy_list(&copier, event->edit_candidates.candidates,
                                                      event->edit_candidates.num_candidates);
        break;
    case SDL_EVENT_TEXT_INPUT:
        event->text.text = copy_string(&copier, event->text.text);
        break;
    case SDL_EVENT_DROP_FILE:
    case SDL_EVENT_DROP_TEXT:
    case SDL_EVENT_DROP_BEGIN:
    case SDL_EVENT_DROP_COMPLETE:
    case SDL_EVENT_DROP_POSITION:
        event->drop.source = copy_string(&copier, event->drop.source);
        event->drop.data = copy_string(&copier, event->drop.data);
        break;
    case SDL_EVENT_CLIPBOARD_UPDATE:
        event->clipboard.mime_types =
            copy_list(&copier, event->clipboard.mime_types, event->clipboard.num_mime_types);
        break;
    default:
        break;
    }
    return copier.used;
}

size_t event_text_size(const SDL_Event *event)
{
    SDL_Event scratch = *event;
    return copy_all(&scratch, NULL);
}

void event_copy_text(SDL_Event *event, void *room)
{
    copy_all(event, room);
}
