#include "webapi/promise/unwanted.h"

/* Counting references must stay cheap, so nothing tells us when a promise becomes unwanted. Each
 * new wait looks at two old ones instead, which keeps the unwanted about as few as the wanted. */
enum {
    LOOKS_PER_WAIT = 2
};

struct watched_wait {
    struct finalizer finalizer;
    struct list link;
    floop_promise *promise;
    floop_id id;
};

static bool is_unwanted(const floop_promise *promise)
{
    const size_t ours_and_the_waits = 2;
    return promise_has_lost(promise) && promise->counted.references == ours_and_the_waits;
}

static void look_at_next(floop *loop)
{
    struct list *waits = &web_of(loop)->watched_waits;
    struct list *link = list_pop(waits);
    if (!link)
        return;
    list_append(waits, link);
    const struct watched_wait *watched = CONTAINER_OF(link, const struct watched_wait, link);
    const struct callback wait = callback_find(loop, watched->id);
    if (wait.record && !callback_is_doomed(wait) && is_unwanted(watched->promise))
        callback_cancel(loop, wait);
}

static void forget(floop *loop, struct finalizer *finalizer)
{
    (void)loop;
    struct watched_wait *watched = CONTAINER_OF(finalizer, struct watched_wait, finalizer);
    floop_promise *promise = watched->promise;
    list_remove(&watched->link);
    free(watched);
    promise_release(promise);
}

bool unwanted_watch(floop_promise *promise, struct callback wait)
{
    floop *loop = promise->loop;
    struct watched_wait *watched = callback_extend(loop, wait) ? malloc(sizeof *watched) : NULL;
    if (!watched)
        return false;
    *watched = (struct watched_wait){
        .finalizer.run = forget, .promise = promise_retain(promise), .id = callback_id(loop, wait)};
    callback_add_finalizer(wait, &watched->finalizer);
    list_append(&web_of(loop)->watched_waits, &watched->link);
    for (int i = 0; i < LOOKS_PER_WAIT; i++)
        look_at_next(loop);
    return true;
}
