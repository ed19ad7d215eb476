#include "webapi/fetch/lookups.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/resolver.h"
#include "webapi/fetch/text.h"

enum {
    MOST_STARTED_IN_A_STEP = 8,
    MOST_TOLD_IN_A_STEP = 32,
};

struct lookup {
    struct list waiters;
    bool has_started;
    struct list queue_link;
    struct lookup *next_in_bucket;
    char name[];
};

/* Returns the pointer that leads to the name's look-up, or else the NULL that ends its bucket. */
static struct lookup **slot_of(struct lookups *lookups, const char *name)
{
    struct lookup **slot = &lookups->names[text_hash(name) % LOOKUP_BUCKETS];
    while (*slot && strcmp((*slot)->name, name) != 0)
        slot = &(*slot)->next_in_bucket;
    return slot;
}

static void forget(struct lookups *lookups, struct lookup *lookup)
{
    *slot_of(lookups, lookup->name) = lookup->next_in_bucket;
    free(lookup);
}

static void tell_first_waiter(struct lookups *lookups, struct lookup *lookup, int error,
                              const char *addresses)
{
    lookups->done(CONTAINER_OF(lookup->waiters.next, struct waiter, link), error, addresses);
}

void lookups_advance(struct lookups *lookups)
{
    for (int i = 0; i < MOST_STARTED_IN_A_STEP && lookups_can_advance(lookups); i++) {
        struct lookup *lookup = CONTAINER_OF(lookups->queue.next, struct lookup, queue_link);
        const int error = resolver_ask(lookups->resolver, lookup->name, lookup);
        if (!error) {
            list_remove(&lookup->queue_link);
            lookup->has_started = true;
            lookups->wanted++;
        } else if (lookups->wanted > 0) {
            lookups->most_wanted = lookups->wanted; /* The system has no thread for another. */
        } else {
            tell_first_waiter(lookups, lookup, error, "");
        }
    }
}

static void on_news(void *data)
{
    struct lookups *lookups = data;
    const struct resolution *resolution;
    for (int i = 0; i < MOST_TOLD_IN_A_STEP && (resolution = resolver_peek(lookups->resolver));
         i++) {
        struct lookup *lookup = resolution->tag;
        if (!list_is_empty(&lookup->waiters))
            tell_first_waiter(lookups, lookup, resolution->error, resolution->addresses);
        if (list_is_empty(&lookup->waiters)) {
            forget(lookups, lookup);
            resolver_drop(lookups->resolver);
        }
    }
}

int lookups_open(struct lookups *lookups, floop *loop, lookup_done_fn *done)
{
    list_init(&lookups->queue);
    lookups->done = done;
    lookups->resolver = resolver_open(loop, on_news, lookups);
    return lookups->resolver ? 0 : floop_last_error();
}

void lookups_close(struct lookups *lookups)
{
    resolver_close(lookups->resolver);
    for (size_t i = 0; i < LOOKUP_BUCKETS; i++)
        for (struct lookup *lookup; (lookup = lookups->names[i]); free(lookup))
            lookups->names[i] = lookup->next_in_bucket;
}

bool lookups_join(struct lookups *lookups, struct waiter *waiter, const char *name)
{
    struct lookup **slot = slot_of(lookups, name);
    struct lookup *lookup = *slot;
    if (!lookup) {
        const size_t size = strlen(name) + 1;
        lookup = *slot = calloc(1, sizeof *lookup + size);
        if (!lookup)
            return false;
        memcpy(lookup->name, name, size);
        list_init(&lookup->waiters);
        list_append(&lookups->queue, &lookup->queue_link);
    } else if (list_is_empty(&lookup->waiters)) {
        lookups->wanted++;
    }
    waiter->lookup = lookup;
    list_append(&lookup->waiters, &waiter->link);
    return true;
}

void lookups_leave(struct lookups *lookups, struct waiter *waiter)
{
    struct lookup *lookup = waiter->lookup;
    waiter->lookup = NULL;
    list_remove(&waiter->link);
    if (!list_is_empty(&lookup->waiters))
        return;
    if (lookup->has_started) {
        lookups->wanted--;
    } else {
        list_remove(&lookup->queue_link);
        forget(lookups, lookup);
    }
}

bool lookups_can_advance(const struct lookups *lookups)
{
    return lookups->wanted < lookups->most_wanted && !list_is_empty(&lookups->queue);
}
