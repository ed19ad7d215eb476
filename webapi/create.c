/* Creating and destroying a loop. */
#include <frameloop/embed.h>

#include "scheduler/seams/lifetime.h"
#include "webapi/cxx_support.h"
#include "webapi/events/abort.h"
#include "webapi/events/events.h"
#include "webapi/promise/async.h"
#include "webapi/promise/promise_store.h"
#include "webapi/timers/timeline.h"
#include "webapi/timers/waits.h"

floop *floop_create(const floop_options *options)
{
    static const floop_options defaults;
    if (!options)
        options = &defaults;
    floop *loop = loop_create(options, sizeof(struct web_loop), __func__);
    if (!loop)
        return NULL;
    struct web_loop *web = web_of(loop);
    promise_store_init(loop);
    signals_init(loop);
    waits_init(loop);
    list_init(&web->watched_waits);
    list_init(&web->targets);
    list_init(&web->timelines);
    list_init(&web->async_calls);
    cxx_support_add_loop(loop);
    return loop;
}

int floop_destroy(floop *loop)
{
    const int error = loop ? guard_outermost(loop, TO_DESTROY, __func__) : 0;
    if (error || !loop)
        return error;
    struct web_loop *web = web_of(loop);
    if (checks_are_on() && !floop_is_alive(loop))
        async_report_stuck(loop);
    /* Pool work may be using an async function's variables, and that function the data of an id. So
     * they end in that order. */
    loop_stop_work(loop);
    async_unwind_all(loop);
    loop_end_work(loop);
    promises_break(loop);
    loop_close(loop);

    signals_orphan(loop);
    targets_orphan(loop);
    timelines_orphan(loop);
    fiber_pool_free(&web->fibers);
    arena_free(&web->bindings, NULL);
    arena_free(&web->waits, NULL);
    free_list_clear(&web->free_async_calls);
    free_list_clear(&web->free_unwindables);
    const uintptr_t address = (uintptr_t)loop;
    loop_free(loop);
    cxx_support_remove_loop(address);
    return 0;
}
