/* Microtasks, promises and await. promises.js does the same work in Node.js. */
#include "ours.h"

enum {
    COUNT = 1000000
};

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

static floop_result await_often(floop *loop, void *data)
{
    floop_promise *settled = floop_resolved(loop, floop_number(1));
    for (size_t i = 0; i < COUNT; i++)
        done += (size_t)floop_await(settled).number;
    return floop_nothing();
}

static void start_awaiting(floop *loop)
{
    require_ok(floop_async(loop, await_often, NULL));
}

/* A `target` of 0 only shows the figure. */
static void measure(const char *name, double target, double aim, void (*start)(floop *loop))
{
    const enum bench_goal goal = target > 0 ? BENCH_RATIO : BENCH_SHOWN;
    const struct bench_row row = {"Microtasks and promises", name, "ns", false, goal, target, aim};
    floop *loop = open_loop();
    const int64_t began = bench_now_ns();
    start(loop);
    require_ok(floop_run(loop) == 0);
    const int64_t elapsed = bench_now_ns() - began;
    bench_require(done == COUNT, "%zu of %d callbacks ran", done, COUNT);
    bench_report(&row, BENCH_FRAMELOOP, (double)elapsed / COUNT);
    floop_destroy(loop);
}

static void microtask_chain(void)
{
    measure("A microtask that queues the next", 10, 20, start_microtask_chain);
}

static void then_batch(void)
{
    measure("Resolve and then", 5, 10, start_then_batch);
}

static void then_chain(void)
{
    measure("Resolve and then, one at a time", 0, 0, start_then_chain);
}

static void await(void)
{
    measure("Await a settled promise", 1.2, 2, start_awaiting);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"microtask-chain", microtask_chain},
        {"then-batch", then_batch},
        {"then-chain", then_chain},
        {"await", await},
        {0},
    };
    return bench_main(argc, argv, cases);
}
