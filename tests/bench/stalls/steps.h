/* Measures the longest single step that the loop takes.
 *
 * A step is the thread's processor time between two moments at which the program has control. That
 * leaves out sleep and other threads, and takes in page faults. Interrupts and the hypervisor still
 * add to it, which the control in timers.c shows. */
#ifndef BENCH_STALLS_STEPS_H
#define BENCH_STALLS_STEPS_H

#include "ours.h"

/* A loop whose frames each end a step. One is always about to fall due, so it runs between any two
 * of the loop's longer steps. */
floop *open_animated_loop(void);

/* Forgets the steps so far, and begins one. */
void begin_steps(void);

/* Ends a step, and begins the next. */
void end_step(void);

/* Begins a step without counting the one in progress, which was the benchmark's own work. */
void skip_step(void);

/* Runs the loop for long enough to finish any work that it has put off. */
void run_aftermath(floop *loop);

/* Reports the longest step since begin_steps, and begins anew. */
void report_longest(const char *name);

#endif
