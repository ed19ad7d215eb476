/* Work that is easily made quadratic, at two sizes. The cost of one operation should be alike. */
#include <stdio.h>
#include <stdlib.h>

#include "ours.h"

/* Does `count` operations on a new loop, and returns the processor time that they took. */
typedef int64_t work_fn(floop *loop, size_t count);

static void require_behind(floop *loop, void *done)
{
    bench_require(*(size_t *)done > 0, "a task kept its old priority");
}

static int64_t set_priorities(floop *loop, size_t count)
{
    floop_controller **controllers = bench_alloc(count, sizeof(floop_controller *));
    size_t done = 0;
    /* This task is the oldest, so only a higher priority puts the others before it. */
    require_ok(floop_post_task(loop, require_behind, NULL, &done));
    for (size_t i = 0; i < count; i++) {
        controllers[i] = floop_controller_create(loop);
        const floop_task_options options = {.signal = floop_controller_signal(controllers[i])};
        require_ok(controllers[i] && floop_post_task(loop, count_call, &options, &done));
    }
    /* In random order, a task seldom belongs at either end of its new queue. */
    uint32_t *order = bench_shuffled((uint32_t)count);
    const int64_t began = bench_thread_cpu_ns();
    for (size_t i = 0; i < count; i++)
        require_ok(floop_set_priority(controllers[order[i]], FLOOP_PRIORITY_USER_BLOCKING) == 0);
    require_ok(floop_run(loop) == 0);
    const int64_t elapsed = bench_thread_cpu_ns() - began;

    bench_require(done == count, "%zu of %zu tasks ran", done, count);
    for (size_t i = 0; i < count; i++)
        floop_controller_release(controllers[i]);
    free(order);
    free(controllers);
    return elapsed;
}

static int64_t chain_signals(floop *loop, size_t count)
{
    floop_controller *first = floop_controller_create(loop);
    floop_signal *last = floop_controller_signal(first);
    const int64_t began = bench_thread_cpu_ns();
    for (size_t i = 0; i < count; i++) {
        last = floop_signal_within(loop, last, 3600000);
        require_ok(last);
    }
    require_ok(floop_abort(first) == 0);
    bench_require(floop_signal_aborted(last), "the abort did not reach the last signal");
    require_ok(floop_run(loop) == 0);
    const int64_t elapsed = bench_thread_cpu_ns() - began;
    floop_controller_release(first);
    return elapsed;
}

static void count_event(floop *loop, const floop_event *event, void *counter)
{
    ++*(size_t *)counter;
}

static int64_t dispatch_types(floop *loop, size_t count)
{
    char(*types)[32] = bench_alloc(count, sizeof *types);
    for (size_t i = 0; i < count; i++)
        snprintf(types[i], sizeof types[i], "type-%zu", i);
    floop_target *target = floop_target_create(loop);
    size_t heard = 0;
    const int64_t began = bench_thread_cpu_ns();
    for (size_t i = 0; i < count; i++)
        require_ok(floop_listen(target, types[i], count_event, NULL, &heard));
    for (size_t i = 0; i < count; i++)
        require_ok(floop_dispatch_event(target, types[i], floop_nothing()) == 0);
    floop_target_release(target);
    const int64_t elapsed = bench_thread_cpu_ns() - began;

    bench_require(heard == count, "%zu of %zu events were heard", heard, count);
    free(types);
    return elapsed;
}

static void measure(work_fn *work, size_t count, const char *name)
{
    floop *loop = open_loop();
    const double each_ns = (double)work(loop, count) / (double)count;
    bench_report(&(struct bench_row){"Growth", name, "ns", false}, BENCH_FRAMELOOP, each_ns);
    floop_destroy(loop);
}

static void priorities(void)
{
    measure(set_priorities, 2000, "`floop_set_priority` on 2,000 controllers");
    measure(set_priorities, 20000, "`floop_set_priority` on 20,000 controllers");
}

static void signals(void)
{
    measure(chain_signals, 1000, "`floop_signal_within` in a chain of 1,000");
    measure(chain_signals, 10000, "`floop_signal_within` in a chain of 10,000");
}

static void event_types(void)
{
    measure(dispatch_types, 2000, "2,000 event types on one target");
    measure(dispatch_types, 20000, "20,000 event types on one target");
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"priorities", priorities},
        {"signals", signals},
        {"event-types", event_types},
        {0},
    };
    return bench_main(argc, argv, cases);
}
