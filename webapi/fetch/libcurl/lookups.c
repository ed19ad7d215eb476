#include "webapi/fetch/libcurl/lookups.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/text.h"

enum {
    MOST_IN_A_STEP = 16,
    ADDRESSES_SIZE = 1024
};

/* It lasts while it has a waiter, and until the reaction to its answer has been released. */
struct lookup {
    struct lookups *lookups; /* It is NULL once the last waiter has left. */
    struct list waiters;
    struct list queue_link;
    struct lookup *next_in_bucket;
    floop_controller *controller;
    bool has_reaction;
    bool has_answer;
    int error;
    char addresses[ADDRESSES_SIZE];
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

/* Adds the address to the list, if there is room. The list has no way to give an IPv6 scope. */
static void add_address(char *list, const char *ip)
{
    const size_t used = strlen(list);
    if (!strchr(ip, '%') && used + strlen(ip) + sizeof ",[]" <= ADDRESSES_SIZE)
        (void)snprintf(list + used, ADDRESSES_SIZE - used, strchr(ip, ':') ? "%s[%s]" : "%s%s",
                       used ? "," : "", ip);
}

static bool is_shortage(int error)
{
    return error == FLOOP_ENOMEM || error == FLOOP_ELIMIT || error == -EMFILE || error == -ENFILE ||
           error == -EAGAIN;
}

static void queue_answer(struct lookup *lookup, int error)
{
    lookup->error = !error || is_shortage(error) ? error : FLOOP_ENOHOST;
    lookup->has_answer = true;
    list_append(&lookup->lookups->queue, &lookup->queue_link);
}

/* Users see this function's name in traces and reports. */
static floop_result fetch_lookup(floop *loop, floop_result answer, void *data)
{
    (void)loop;
    struct lookup *lookup = data;
    if (!lookup->lookups)
        return floop_nothing();
    for (size_t i = 0; !answer.error && i < answer.size; i++)
        add_address(lookup->addresses, answer.items[i].bytes);
    queue_answer(lookup, answer.error);
    lookup->lookups->on_news(lookup->lookups);
    return floop_nothing();
}

static void free_if_unused(struct lookup *lookup)
{
    if (!lookup->lookups && !lookup->has_reaction)
        free(lookup);
}

static void end_reaction(void *data)
{
    struct lookup *lookup = data;
    lookup->has_reaction = false;
    free_if_unused(lookup);
}

static void start(floop *loop, struct lookup *lookup)
{
    list_remove(&lookup->queue_link);
    lookup->controller = floop_controller_create(loop);
    floop_promise *asked =
        lookup->controller
            ? floop_lookup(loop, lookup->name, floop_controller_signal(lookup->controller))
            : NULL;
    floop_promise *reaction = floop_then(asked, fetch_lookup, fetch_lookup, lookup);
    lookup->has_reaction = reaction != NULL;
    if (reaction)
        floop_promise_on_release(reaction, end_reaction);
    else
        queue_answer(lookup, floop_last_error());
}

void lookups_advance(struct lookups *lookups)
{
    for (int i = 0; i < MOST_IN_A_STEP && lookups_can_advance(lookups); i++) {
        struct lookup *lookup = CONTAINER_OF(lookups->queue.next, struct lookup, queue_link);
        if (!lookup->has_answer) {
            start(lookups->loop, lookup);
            continue;
        }
        /* The last waiter to leave frees the look-up. */
        char addresses[ADDRESSES_SIZE];
        memcpy(addresses, lookup->addresses, sizeof addresses);
        lookups->done(CONTAINER_OF(lookup->waiters.next, struct waiter, link), lookup->error,
                      addresses);
    }
}

void lookups_init(struct lookups *lookups, floop *loop, lookup_done_fn *done,
                  lookups_news_fn *on_news)
{
    lookups->loop = loop;
    lookups->done = done;
    lookups->on_news = on_news;
    list_init(&lookups->queue);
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
        lookup->lookups = lookups;
        memcpy(lookup->name, name, size);
        list_init(&lookup->waiters);
        list_append(&lookups->queue, &lookup->queue_link);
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
    floop_controller *controller = lookup->controller;
    list_remove(&lookup->queue_link);
    *slot_of(lookups, lookup->name) = lookup->next_in_bucket;
    lookup->lookups = NULL;
    free_if_unused(lookup);
    floop_abort(controller);
    floop_controller_release(controller);
}

bool lookups_can_advance(const struct lookups *lookups)
{
    return !list_is_empty(&lookups->queue);
}
