/* Microtasks, promises and await. promises.js does the same work in Node.js. */
#include <math.h>
#include <stdlib.h>

#include "ours.h"

enum {
    COUNT = 1000000
};

static const char table[] = "Microtasks and promises";

static size_t done;

static void on_link(floop *loop, void *data)
{
    if (++done < COUNT)
        require_ok(floop_queue_microtask(loop, on_link, data) == 0);
}

static void start_microtask_chain(floop *loop)
{
    require_ok(floop_queue_microtask(loop, on_link, NULL) == 0);
}

static void resolve_and_then(floop *loop, floop_then_fn *reaction)
{
    require_ok(floop_then(floop_resolved(loop, floop_number(1)), reaction, NULL, NULL));
}

static floop_result add_value(floop *loop, floop_result result, void *data)
{
    done += (size_t)result.number;
    return floop_nothing();
}

static void start_then_batch(floop *loop)
{
    for (size_t i = 0; i < COUNT; i++)
        resolve_and_then(loop, add_value);
}

static floop_result add_value_and_go_on(floop *loop, floop_result result, void *data)
{
    done += (size_t)result.number;
    if (done < COUNT)
        resolve_and_then(loop, add_value_and_go_on);
    return floop_nothing();
}

static void start_then_chain(floop *loop)
{
    resolve_and_then(loop, add_value_and_go_on);
}

/* It gives 1 only if it runs during the await, which shows that the promise was pending. */
static floop_result give_one_if_awaited(floop *loop, floop_result result, void *is_awaiting)
{
    return floop_number(*(bool *)is_awaiting);
}

static floop_result await_pending_often(floop *loop, void *data)
{
    floop_promise *settled = floop_resolved(loop, floop_number(1));
    const floop_mark mark = floop_mark_borrowed(loop);
    for (size_t i = 0; i < COUNT; i++) {
        bool is_awaiting = false;
        floop_promise *pending = floop_then(settled, give_one_if_awaited, NULL, &is_awaiting);
        is_awaiting = true;
        done += (size_t)floop_await(pending).number;
        floop_release_since(loop, mark);
    }
    return floop_nothing();
}

static void start_awaiting_pending(floop *loop)
{
    require_ok(floop_async(loop, await_pending_often, NULL));
}

static floop_result await_settled_often(floop *loop, void *data)
{
    floop_promise *settled = floop_resolved(loop, floop_number(1));
    for (size_t i = 0; i < COUNT; i++)
        done += (size_t)floop_await(settled).number;
    return floop_nothing();
}

static void start_awaiting_settled(floop *loop)
{
    require_ok(floop_async(loop, await_settled_often, NULL));
}

static void measure(const char *name, void (*start)(floop *loop))
{
    floop *loop = open_loop();
    const int64_t began = bench_now_ns();
    start(loop);
    require_ok(floop_run(loop) == 0);
    const int64_t elapsed = bench_now_ns() - began;
    bench_require(done == COUNT, "%zu of %d callbacks ran", done, COUNT);
    bench_report(&(struct bench_row){table, name, "ns", false}, BENCH_FRAMELOOP,
                 (double)elapsed / COUNT);
    floop_destroy(loop);
}

static void microtask_chain(void)
{
    measure("A microtask that queues the next", start_microtask_chain);
}

static void then_chain(void)
{
    measure("Resolve and then, one at a time", start_then_chain);
}

static void then_batch(void)
{
    measure("Resolve and then, a million at once", start_then_batch);
}

static void await_pending(void)
{
    measure("Await a pending promise", start_awaiting_pending);
}

static void await_settled(void)
{
    measure("Await a settled promise", start_awaiting_settled);
}

static void promise_memory(void)
{
    floop *loop = open_loop();
    floop_promise **promises = bench_alloc(COUNT, sizeof(floop_promise *));
    const int64_t before = bench_resident_bytes();
    for (size_t i = 0; i < COUNT; i++) {
        promises[i] = floop_promise_create(loop);
        require_ok(promises[i]);
    }
    bench_report(&(struct bench_row){table, "Memory per pending promise", "bytes", false},
                 BENCH_FRAMELOOP, round((double)(bench_resident_bytes() - before) / COUNT));
    for (size_t i = 0; i < COUNT; i++)
        floop_promise_release(promises[i]);
    free(promises);
    floop_destroy(loop);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"microtask-chain", microtask_chain},
        {"then-chain", then_chain},
        {"then-batch", then_batch},
        {"await-pending", await_pending},
        {"await-settled", await_settled},
        {"promise-memory", promise_memory},
        {0},
    };
    return bench_main(argc, argv, cases);
}
