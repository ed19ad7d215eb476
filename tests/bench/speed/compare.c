/* The work that frameloop and each C peer do alike, and the timing of it. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "subject.h"

enum {
    THOUSAND = 1000,
    MILLION = 1000000,
    REPEAT_NS = 100000000,
    MINUTE_US = 60000000,
    TIMERS_FIRED_PER_US = 10,
};

struct job job;

void *job_storage(size_t size_of_each)
{
    static void *storage;
    if (!storage)
        storage = calloc(job.count, size_of_each);
    bench_require(storage, "no memory for %zu watchers", job.count);
    return storage;
}

static void plan_tasks(size_t count, bool threaded)
{
    job.count = count;
    job.tokens = bench_alloc(count, 1);
    subject_open(threaded);
}

/* The delays lie at random between `shortest_us` and that plus `spread_us`. */
static void plan_timers(uint32_t count, uint32_t shortest_us, uint32_t spread_us)
{
    job.count = count;
    job.delays_us = bench_alloc(count, sizeof *job.delays_us);
    for (size_t i = 0; i < count; i++)
        job.delays_us[i] = shortest_us + bench_random(spread_us);
    subject_open(false);
}

static void run_job(void)
{
    job.done = 0;
    subject_run();
    bench_require(job.done == job.count, "%zu of %zu callbacks ran", job.done, job.count);
}

static void run_chain(void)
{
    subject_post_chain();
    run_job();
}

static void run_batch(void)
{
    subject_post_batch();
    run_job();
}

static void set_and_cancel(void)
{
    subject_set_timers(true);
    subject_cancel_timers();
}

static void set_and_fire(void)
{
    subject_set_timers(false);
    run_job();
}

static void *send_batch(void *unused)
{
    subject_send_batch();
    return unused;
}

static void run_sent_batch(void)
{
    pthread_t thread;
    bench_require(pthread_create(&thread, NULL, send_batch, NULL) == 0, "cannot start a thread");
    run_job();
    pthread_join(thread, NULL);
}

/* A job of a thousand is too short to time once, so it is repeated on the same loop. */
static double ns_per_operation(void (*work)(void), int64_t (*clock_ns)(void))
{
    const int64_t repeat_until = job.count <= THOUSAND ? bench_now_ns() + REPEAT_NS : 0;
    size_t operations = 0;
    const int64_t start = clock_ns();
    do {
        work();
        operations += job.count;
        job.is_repeat = true;
    } while (bench_now_ns() < repeat_until);
    return (double)(clock_ns() - start) / (double)operations;
}

static double time_tasks(void (*work)(void), size_t count, bool with_waiting)
{
    plan_tasks(count, false);
    if (with_waiting)
        subject_add_waiting();
    return ns_per_operation(work, bench_now_ns);
}

static double time_cancelling(uint32_t count)
{
    plan_timers(count, MINUTE_US, MINUTE_US);
    job.cancel_order = bench_shuffled(count);
    return ns_per_operation(set_and_cancel, bench_now_ns);
}

/* In processor time, since a loop that is ahead of its timers sleeps. */
static double time_firing(uint32_t count, uint32_t spread_us)
{
    plan_timers(count, 0, spread_us);
    return ns_per_operation(set_and_fire, bench_thread_cpu_ns);
}

static void report(const char *name, const char *unit, double value)
{
    bench_report(&(struct bench_row){"Tasks and timers", name, unit, false}, subject_name, value);
}

static void task_chain(void)
{
    report("A task that posts the next", "ns", time_tasks(run_chain, MILLION, false));
}

static void task_chain_waiting(void)
{
    report("A task that posts the next, timer and frame waiting", "ns",
           time_tasks(run_chain, MILLION, true));
}

static void tasks_1e3(void)
{
    report("1,000 tasks posted, then run", "ns", time_tasks(run_batch, THOUSAND, false));
}

static void tasks_1e6(void)
{
    report("A million tasks posted, then run", "ns", time_tasks(run_batch, MILLION, false));
}

static void thread_posts(void)
{
    plan_tasks(MILLION, true);
    report("Posts from another thread", "ns", ns_per_operation(run_sent_batch, bench_now_ns));
}

static void cancel_1e3_never_early(void)
{
    job.never_early = true;
    report("1,000 timers set and cancelled, libev never early", "ns", time_cancelling(THOUSAND));
}

static void cancel_1e3(void)
{
    report("1,000 timers set and cancelled, libev on cached time", "ns", time_cancelling(THOUSAND));
}

static void cancel_1e6(void)
{
    report("A million timers set and cancelled", "ns", time_cancelling(MILLION));
}

static void fire_1e3(void)
{
    report("1,000 timers set and fired", "ns",
           time_firing(THOUSAND, THOUSAND / TIMERS_FIRED_PER_US));
}

static void fire_1e6(void)
{
    report("A million timers set and fired", "ns",
           time_firing(MILLION, MILLION / TIMERS_FIRED_PER_US));
}

static void fire_trickle(void)
{
    report("200,000 timers set and fired over half a second", "ns", time_firing(200000, 500000));
}

static void timer_memory(void)
{
    plan_timers(MILLION, MINUTE_US, MINUTE_US);
    const int64_t before = bench_resident_bytes();
    subject_set_timers(false);
    report("Memory per waiting timer", "bytes",
           round((double)(bench_resident_bytes() - before) / MILLION));
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"task-chain", task_chain},
        {"task-chain-waiting", task_chain_waiting},
        {"tasks-1e3", tasks_1e3},
        {"tasks-1e6", tasks_1e6},
        {"thread-posts", thread_posts},
        {"cancel-1e3-never-early", cancel_1e3_never_early},
        {"cancel-1e3", cancel_1e3},
        {"cancel-1e6", cancel_1e6},
        {"fire-1e3", fire_1e3},
        {"fire-1e6", fire_1e6},
        {"fire-trickle", fire_trickle},
        {"timer-memory", timer_memory},
        {0},
    };
    return bench_main(argc, argv, cases);
}
