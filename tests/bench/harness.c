#include "harness.h"

#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

void bench_report(const struct bench_row *row, const char *subject, double value)
{
    json_error_t error;
    json_t *line = json_pack_ex(&error, 0, "{ss ss ss sb ss sf}", "table", row->table, "name",
                                row->name, "unit", row->unit, "higher_is_better",
                                row->higher_is_better, "subject", subject, "value", value);
    bench_require(line, "cannot report %g for \"%s\": %s", value, row->name, error.text);
    bench_require(json_dumpf(line, stdout, 0) == 0 && puts("") >= 0 && fflush(stdout) == 0,
                  "cannot write to standard output");
    json_decref(line);
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

int bench_main(int argc, char **argv, const struct bench_case *cases)
{
    for (const struct bench_case *one = cases; argc == 2 && one->name; one++) {
        if (strcmp(argv[1], one->name) == 0) {
            one->run();
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: %s CASE\nwhere CASE is one of:\n", argv[0]);
    for (const struct bench_case *one = cases; one->name; one++)
        fprintf(stderr, "  %s\n", one->name);
    return EXIT_FAILURE;
}

uint32_t bench_random(uint32_t limit)
{
    static unsigned short state[3] = {1, 2, 3};
    return (uint32_t)(erand48(state) * limit);
}

uint32_t *bench_shuffled(uint32_t count)
{
    uint32_t *numbers = bench_alloc(count, sizeof *numbers);
    for (uint32_t next = 0; next < count; next++) {
        const uint32_t place = bench_random(next + 1);
        numbers[next] = numbers[place];
        numbers[place] = next;
    }
    return numbers;
}

void *bench_alloc(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    bench_require(memory, "no memory for %zu items of %zu bytes", count, size);
    explicit_bzero(memory, count * size);
    return memory;
}

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t bench_now_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

int64_t bench_thread_cpu_ns(void)
{
    return read_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

void bench_spin_ms(double ms)
{
    const int64_t end = bench_now_ns() + (int64_t)(ms * 1e6);
    while (bench_now_ns() < end) {
    }
}

static int compare_samples(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_percentile(double *samples, size_t count, double percent)
{
    bench_require(count > 0, "a percentile needs at least one sample");
    qsort(samples, count, sizeof *samples, compare_samples);
    const size_t rank = (size_t)ceil(percent * (double)count / 100);
    return samples[rank > 0 ? rank - 1 : 0];
}

/* Reads a line such as "VmHWM:  1234 kB" from a file of /proc. */
static int64_t read_proc_bytes(const char *path, const char *label)
{
    FILE *file = fopen(path, "r");
    bench_require(file, "cannot open %s", path);
    char line[256];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, label, strlen(label)) == 0;
    fclose(file);
    bench_require(found, "%s has no line \"%s\"", path, label);
    return strtoll(line + strlen(label), NULL, 10) * 1024;
}

int64_t bench_resident_bytes(void)
{
    /* This file counts the pages; /proc/self/status gives a running estimate. */
    return read_proc_bytes("/proc/self/smaps_rollup", "Anonymous:");
}

int64_t bench_peak_resident_bytes(void)
{
    return read_proc_bytes("/proc/self/status", "VmHWM:");
}

int64_t bench_thread_wakeups(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

int64_t bench_process_wakeups(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}
