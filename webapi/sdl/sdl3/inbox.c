#include "webapi/sdl/sdl3/inbox.h"

#include <stdlib.h>

#include "webapi/sdl/owner_lock.h"
#include "webapi/sdl/sdl3/taking.h"
#include "webapi/sdl/wake.h"

struct entry {
    struct entry *next;
    SDL_Event event;
    void *text;
};

/* All of it is under owner_lock. */
static struct {
    bool is_open;
    SDL_ThreadID loop_thread;
    struct entry *first, *last;
    int count;
} inbox;

void inbox_open(void)
{
    owner_lock_acquire();
    inbox.is_open = true;
    inbox.loop_thread = SDL_GetCurrentThreadID();
    owner_lock_release();
}

void inbox_close(void)
{
    owner_lock_acquire();
    inbox.is_open = false;
    owner_lock_release();
    SDL_Event event;
    void *text;
    while (inbox_take(&event, &text))
        SDL_free(text);
}

/* The loop can be woken for as long as the inbox is open, so that too happens under the lock. */
static bool append_if_open(struct entry *entry)
{
    owner_lock_acquire();
    const bool is_open = inbox.is_open;
    if (is_open) {
        *(inbox.first ? &inbox.last->next : &inbox.first) = entry;
        inbox.last = entry;
        inbox.count++;
        if (SDL_GetCurrentThreadID() != inbox.loop_thread)
            wake_loop();
    }
    owner_lock_release();
    return is_open;
}

bool inbox_add(const SDL_Event *event)
{
    struct entry *entry = malloc(sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct entry){.event = *event};
    const bool is_whole = take_text(&entry->event, &entry->text);
    if (!is_whole || !append_if_open(entry)) {
        SDL_free(entry->text);
        free(entry);
    }
    return is_whole;
}

int inbox_count(void)
{
    owner_lock_acquire();
    const int count = inbox.count;
    owner_lock_release();
    return count;
}

int inbox_count_type(Uint32 type)
{
    int count = 0;
    owner_lock_acquire();
    for (const struct entry *entry = inbox.first; entry; entry = entry->next)
        count += entry->event.type == type;
    owner_lock_release();
    return count;
}

bool inbox_peek(SDL_Event *event)
{
    owner_lock_acquire();
    const struct entry *first = inbox.first;
    if (first)
        *event = first->event;
    owner_lock_release();
    return first != NULL;
}

bool inbox_take(SDL_Event *event, void **text)
{
    owner_lock_acquire();
    struct entry *first = inbox.first;
    if (first) {
        inbox.first = first->next;
        inbox.count--;
    }
    owner_lock_release();
    if (!first)
        return false;
    *event = first->event;
    *text = first->text;
    free(first);
    return true;
}
