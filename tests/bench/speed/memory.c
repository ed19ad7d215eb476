/* Memory that is given back after a burst, and the memory of async functions. */
#include "ours.h"

enum {
    BURST = 1000000,
    REST_MS = 200,
    AWAITS = 10000000,
    WARM_UP_AWAITS = 10000,
    SUSPENDED = 10000,
};

static size_t done;

static void report(const char *name, const char *unit, double value)
{
    const struct bench_row row = {"Memory", name, unit, false};
    bench_report(&row, BENCH_FRAMELOOP, value);
}

static bool add_task(floop *loop)
{
    return floop_post_task(loop, count_call, NULL, &done);
}

static bool add_timer(floop *loop)
{
    return floop_set_timeout(loop, count_call, bench_random(100), &done);
}

static bool add_microtask(floop *loop)
{
    return floop_queue_microtask(loop, count_call, &done) == 0;
}

static floop_result count_reaction(floop *loop, floop_result result, void *data)
{
    done++;
    return result;
}

static bool add_reaction(floop *loop)
{
    return floop_then(floop_resolved(loop, floop_nothing()), count_reaction, NULL, NULL);
}

/* The loop lives on after the burst, with a timer waiting that was set at its height. */
static void measure_burst(const char *name, bool (*add)(floop *loop))
{
    floop *loop = open_loop();
    const int64_t before = bench_resident_bytes();
    for (size_t i = 0; i < BURST; i++)
        require_ok(add(loop));
    require_ok(floop_set_timeout(loop, count_call, 3600000, &done));
    const int64_t taken = bench_resident_bytes() - before;
    while (done < BURST)
        require_ok(floop_run_for(loop, 10) == 0);
    require_ok(floop_run_for(loop, REST_MS) == 0);
    report(name, "%", 100 * (double)(bench_resident_bytes() - before) / (double)taken);
    floop_destroy(loop);
}

static void task_burst(void)
{
    measure_burst("Still held after a million tasks", add_task);
}

static void timer_burst(void)
{
    measure_burst("Still held after a million timers", add_timer);
}

static void microtask_burst(void)
{
    measure_burst("Still held after a million microtasks", add_microtask);
}

static void promise_burst(void)
{
    measure_burst("Still held after a million reactions", add_reaction);
}

static floop_result await_yield(floop *loop)
{
    return floop_await(floop_yield(loop));
}

static floop_result await_text(floop *loop)
{
    const floop_mark mark = floop_mark_borrowed(loop);
    const int error = floop_await(floop_resolved(loop, floop_text("a value to free"))).error;
    require_ok(error == 0 && floop_release_since(loop, mark) == 0);
    return floop_nothing();
}

struct awaiting {
    floop_result (*await_once)(floop *loop);
};

/* Gives the bytes by which the process has grown, read while the function still holds its loans. */
static floop_result await_often(floop *loop, void *data)
{
    const struct awaiting *awaiting = data;
    int64_t before = 0;
    for (size_t i = 0; i < WARM_UP_AWAITS + AWAITS; i++) {
        if (i == WARM_UP_AWAITS)
            before = bench_resident_bytes();
        const floop_result result = awaiting->await_once(loop);
        if (result.error)
            return result;
    }
    return floop_number((double)(bench_resident_bytes() - before));
}

static void measure_awaits(const char *name, struct awaiting awaiting)
{
    floop *loop = open_loop();
    const floop_result growth = floop_run_until(floop_async(loop, await_often, &awaiting));
    bench_require(!growth.error, "%s", growth.message);
    report(name, "KiB", growth.number / 1024);
    floop_destroy(loop);
}

static void yields(void)
{
    measure_awaits("Growth over ten million awaited yields", (struct awaiting){await_yield});
}

static void values(void)
{
    measure_awaits("Growth over ten million awaited values", (struct awaiting){await_text});
}

static floop_result pass_gate(floop *loop, void *gate)
{
    const floop_result result = floop_await(gate);
    done += !result.error;
    return result;
}

static void suspended(void)
{
    floop *loop = open_loop();
    floop_promise *gate = floop_promise_create(loop);
    const int64_t before = bench_resident_bytes();
    for (size_t i = 0; i < SUSPENDED; i++) {
        const floop_result result = floop_promise_result(floop_async(loop, pass_gate, gate));
        bench_require(result.error == FLOOP_EPENDING, "function %zu: %s", i, result.message);
    }
    const int64_t taken = bench_resident_bytes() - before;

    require_ok(floop_resolve(gate, floop_nothing()) == 0 && floop_run(loop) == 0);
    bench_require(done == SUSPENDED, "%zu of %d functions finished", done, SUSPENDED);
    report("Each of 10,000 suspended async functions", "KiB", (double)taken / 1024 / SUSPENDED);
    floop_promise_release(gate);
    floop_destroy(loop);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"task-burst", task_burst},
        {"timer-burst", timer_burst},
        {"microtask-burst", microtask_burst},
        {"promise-burst", promise_burst},
        {"yields", yields},
        {"values", values},
        {"suspended", suspended},
        {0},
    };
    return bench_main(argc, argv, cases);
}
