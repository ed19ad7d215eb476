/* Creating and destroying a loop. */
#include "scheduler/loop.h"
#include "webapi/abort.h"
#include "webapi/async.h"
#include "webapi/events.h"
#include "webapi/promise.h"
#include "webapi/timers.h"

floop *floop_create(const floop_options *options)
{
    static const floop_options defaults;
    if (!options)
        options = &defaults;
    struct web_loop *web = calloc(1, sizeof *web);
    if (!web) {
        fail_no_memory(__func__);
        return NULL;
    }
    if (timers_set_clamp(&web->loop, options->clamp, __func__) ||
        loop_init(&web->loop, options, __func__)) {
        free(web);
        return NULL;
    }
    list_init(&web->promises);
    pool_init(&web->promise_pool, sizeof(floop_promise));
    list_init(&web->signals);
    list_init(&web->targets);
    list_init(&web->async_calls);
    return &web->loop;
}

int floop_destroy(floop *loop)
{
    const int error = loop ? guard_outermost(loop, __func__) : 0;
    if (error || !loop)
        return error;
    struct web_loop *web = web_of(loop);
    /* Pool work may be using an async function's locals, and those the data of an id. */
    loop_stop_work(loop);
    async_unwind_all(loop);
    loop_end_work(loop);
    promises_break(loop);
    loop_close(loop);

    signals_orphan(loop);
    targets_orphan(loop);
    loop_free(loop);
    fiber_pool_free(&web->fibers);
    spares_free(&web->spare_bindings);
    spares_free(&web->spare_waits);
    spares_free(&web->spare_async_calls);
    free(web);
    return 0;
}
