/* The work that frameloop and each C peer do alike, and the timing of it. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "subject.h"

enum {
    THOUSAND = 1000,
    HUNDRED_THOUSAND = 100000,
    MILLION = 1000000,
    TEN_MILLION = 10000000,
    LEAST_OPERATIONS = 200000, /* a smaller job is repeated until it has made this many */
    MINUTE_US = 60000000,
    TIMERS_FIRED_PER_US = 10,
};

static const char speed_table[] = "Tasks and timers";
static const char growth_table[] = "Growth";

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

static double ns_per_operation(void (*work)(void), int64_t (*clock_ns)(void))
{
    size_t operations = 0;
    const int64_t start = clock_ns();
    for (; operations < LEAST_OPERATIONS; operations += job.count)
        work();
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

static void report_lead(const char *name, double target, double aim, double ns)
{
    const struct bench_row row = {speed_table, name, "ns", false, BENCH_RATIO, target, aim};
    bench_report(&row, subject_name, ns);
}

static void report_cost(const char *table, const char *name, double ns)
{
    bench_report(&(struct bench_row){.table = table, .name = name, .unit = "ns"}, subject_name, ns);
}

static void task_chain(void)
{
    report_lead("A task that posts the next", 1.5, 3, time_tasks(run_chain, MILLION, false));
}

static void task_batch(void)
{
    report_lead("Tasks posted, then run", 1.5, 3, time_tasks(run_batch, MILLION, false));
}

static void task_chain_waiting(void)
{
    report_lead("A task that posts the next, timer and frame waiting", 1.2, 2,
                time_tasks(run_chain, MILLION, true));
}

static void task_batch_waiting(void)
{
    report_lead("Tasks posted, then run, timer and frame waiting", 1.2, 2,
                time_tasks(run_batch, MILLION, true));
}

static void timer_cancel(void)
{
    report_lead("Timers set, then cancelled", 1.5, 3, time_cancelling(MILLION));
}

static void timer_fire(void)
{
    report_lead("Timers set and fired", 1.5, 3,
                time_firing(MILLION, MILLION / TIMERS_FIRED_PER_US));
}

static void timer_trickle(void)
{
    report_cost(speed_table, "Timers set and fired, 200,000 over half a second",
                time_firing(LEAST_OPERATIONS, 500000));
}

static void timer_memory(void)
{
    const struct bench_row row = {
        speed_table, "Memory per waiting timer", "bytes", false, BENCH_BOUND, 64, 48,
    };
    plan_timers(MILLION, MINUTE_US, MINUTE_US);
    const int64_t before = bench_resident_bytes();
    subject_set_timers(false);
    bench_report(&row, subject_name, round((double)(bench_resident_bytes() - before) / MILLION));
}

static void thread_posts(void)
{
    plan_tasks(MILLION, true);
    report_lead("Posts from another thread", 1.5, 3,
                ns_per_operation(run_sent_batch, bench_now_ns));
}

static void tasks_1e3(void)
{
    report_cost(growth_table, "1,000 tasks", time_tasks(run_batch, THOUSAND, false));
}

static void tasks_1e5(void)
{
    report_cost(growth_table, "100,000 tasks", time_tasks(run_batch, HUNDRED_THOUSAND, false));
}

static void tasks_1e7(void)
{
    report_cost(growth_table, "Ten million tasks", time_tasks(run_batch, TEN_MILLION, false));
}

static void cancel_1e3(void)
{
    report_cost(growth_table, "1,000 timers cancelled", time_cancelling(THOUSAND));
}

static void cancel_1e5(void)
{
    report_cost(growth_table, "100,000 timers cancelled", time_cancelling(HUNDRED_THOUSAND));
}

static void cancel_1e7(void)
{
    report_cost(growth_table, "Ten million timers cancelled", time_cancelling(TEN_MILLION));
}

static void report_firing_growth(const char *name, uint32_t count)
{
    report_cost(growth_table, name, time_firing(count, count / TIMERS_FIRED_PER_US));
}

static void fire_1e3(void)
{
    report_firing_growth("1,000 timers fired", THOUSAND);
}

static void fire_1e5(void)
{
    report_firing_growth("100,000 timers fired", HUNDRED_THOUSAND);
}

static void fire_1e7(void)
{
    report_firing_growth("Ten million timers fired", TEN_MILLION);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        {"task-chain", task_chain},
        {"task-batch", task_batch},
        {"task-chain-waiting", task_chain_waiting},
        {"task-batch-waiting", task_batch_waiting},
        {"timer-cancel", timer_cancel},
        {"timer-fire", timer_fire},
        {"timer-trickle", timer_trickle},
        {"timer-memory", timer_memory},
        {"thread-posts", thread_posts},
        {"tasks-1e3", tasks_1e3},
        {"tasks-1e5", tasks_1e5},
        {"tasks-1e7", tasks_1e7},
        {"cancel-1e3", cancel_1e3},
        {"cancel-1e5", cancel_1e5},
        {"cancel-1e7", cancel_1e7},
        {"fire-1e3", fire_1e3},
        {"fire-1e5", fire_1e5},
        {"fire-1e7", fire_1e7},
        {0},
    };
    return bench_main(argc, argv, cases);
}
