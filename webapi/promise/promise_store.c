#include "webapi/promise/promise_store.h"

#include "scheduler/seams/chores.h"

struct checked_promise {
    struct full_promise full;
    struct list link;
};

void promise_store_init(floop *loop)
{
    struct web_loop *web = web_of(loop);
    arena_init(&web->bare_promises, sizeof(floop_promise));
    arena_init(&web->full_promises, sizeof(struct full_promise));
    list_init(&web->checked_promises);
    /* The quick paths of a freed arena are shut, so they need not ask for the mode. */
    if (checks_are_on()) {
        arena_free(&web->bare_promises, NULL);
        arena_free(&web->full_promises, NULL);
    }
}

static ALWAYS_INLINE struct arena *arena_for(struct web_loop *web, enum promise_form form)
{
    return form == BARE ? &web->bare_promises : &web->full_promises;
}

static ALWAYS_INLINE bool is_at_limit(floop *loop)
{
    return web_of(loop)->promise_count >= limit_of(loop, FLOOP_LIMIT_PROMISES);
}

/* Promises that the program has dropped must not count against it. */
static NEVER_INLINE bool make_room(floop *loop, const char *call)
{
    leftovers_release_now(loop);
    return !is_at_limit(loop) || fail_limit(loop, FLOOP_LIMIT_PROMISES, call) == 0;
}

static COLD floop_promise *take_checked(floop *loop, bool is_lent, const char *call)
{
    struct checked_promise *checked = ledger_new(sizeof *checked, OBJECT_PROMISE, loop, call);
    if (!checked)
        return NULL;
    list_append(&web_of(loop)->checked_promises, &checked->link);
    if (is_lent)
        ledger_begin_loan(checked);
    return &checked->full.promise;
}

static COLD void give_checked(floop_promise *promise)
{
    if (promise->is.fleeting && promise->is.settled && !promise->result.error &&
        !promise->is.handled && ledger_was_only_lent(promise))
        report_warning("nothing has awaited the promise made by %s, which does not wait by itself",
                       ledger_origin(promise));
    list_remove(&CONTAINER_OF(promise, struct checked_promise, full.promise)->link);
    ledger_free(promise);
}

INLINE_ACROSS_FILES floop_promise *promise_store_take(floop *loop, enum promise_form form,
                                                      struct loans *borrower, const char *call)
{
    if (UNLIKELY(is_at_limit(loop)) && !make_room(loop, call))
        return NULL;
    struct web_loop *web = web_of(loop);
    floop_promise *promise = NULL;
    struct arena *arena = arena_for(web, form);
    if (!borrower || loans_reserve(borrower))
        promise = arena_takes_quickly(arena) || !checks_are_on()
                      ? arena_take(arena)
                      : take_checked(loop, borrower != NULL, call);
    if (UNLIKELY(!promise)) {
        fail_no_memory(call);
        return NULL;
    }
    web->promise_count++;
    return promise;
}

INLINE_ACROSS_FILES bool promise_store_give(floop_promise *promise)
{
    struct web_loop *web = web_of(promise->loop);
    promise->counted.dispose = NULL;
    web->promise_count--;
    struct arena *arena = arena_for(web, promise->is.full ? FULL : BARE);
    if (arena_gives_quickly(arena) || !checks_are_on())
        return arena_give(arena, promise);
    give_checked(promise);
    return false;
}

void promise_store_give_orphan(floop_promise *promise)
{
    promise->counted.dispose = NULL;
    if (checks_are_on())
        give_checked(promise);
    else
        arena_give_orphan(promise);
}

void promise_store_free(floop *loop, void (*visit)(void *promise))
{
    struct web_loop *web = web_of(loop);
    arena_free(&web->bare_promises, visit);
    arena_free(&web->full_promises, visit);
    for (struct list *link; (link = list_pop(&web->checked_promises));)
        visit(CONTAINER_OF(link, struct checked_promise, link));
}
