/* What every benchmark needs: clocks, counters, and a way to hand its figures to the driver.
 *
 * A benchmark is a program that does its work once, checks that the work was done, and reports each
 * figure. The driver repeats it, takes the medians and compares the subjects. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Our own subject. Any other subject of a row is a peer. */
#define BENCH_FRAMELOOP "frameloop"

/* Data that two threads write must lie this far apart, or they slow each other down. */
#define BENCH_CACHE_LINE 128

/* One line of a table. Figures with the same `table` and `name` are compared. */
struct bench_row {
    const char *table;
    const char *name;
    const char *unit;
    bool higher_is_better;
};

/* Prints one figure as a line of JSON. */
void bench_report(const struct bench_row *row, const char *subject, double value);

/* Ends the benchmark as failed, with a message. */
void bench_fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

#define bench_require(condition, ...) ((condition) ? (void)0 : bench_fail(__VA_ARGS__))

/* One of the things that a program can measure. */
struct bench_case {
    const char *name;
    void (*run)(void);
};

/* A whole `main`: runs the case that the one argument names. `cases` ends with a zeroed entry. */
int bench_main(int argc, char **argv, const struct bench_case *cases);

/* A number below `limit`, from a sequence that is the same in every process. */
uint32_t bench_random(uint32_t limit);

/* The numbers below `count` in random order. The caller frees them. */
uint32_t *bench_shuffled(uint32_t count);

/* Zeroed memory whose pages are already resident. Fails the benchmark if there is none. */
void *bench_alloc(size_t count, size_t size);

/* The monotonic clock, and the processor time that the calling thread has used. */
int64_t bench_now_ns(void);
int64_t bench_thread_cpu_ns(void);

/* Stands for work: keeps the processor busy for `ms`. */
void bench_spin_ms(double ms);

/* The sample that `percent` of the samples do not exceed. Sorts them. */
double bench_percentile(double *samples, size_t count, double percent);

/* The process's resident memory, without the code and other files that it has mapped. */
int64_t bench_resident_bytes(void);

/* The most that it has had resident, those included. */
int64_t bench_peak_resident_bytes(void);

/* How often the calling thread, or any thread of the process, has slept and been woken. */
int64_t bench_thread_wakeups(void);
int64_t bench_process_wakeups(void);

#endif
