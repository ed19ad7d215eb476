/* Making the scheduler's part of a loop, running it up to a point, and tearing it down. */
#ifndef SCHEDULER_SEAMS_LIFETIME_H
#define SCHEDULER_SEAMS_LIFETIME_H

#include <frameloop/loop.h>

/* Makes a loop with a zeroed annex of `annex_size` bytes, or fails naming `call`. */
floop *loop_create(const floop_options *options, size_t annex_size, const char *call);

/* The layer above keeps its own state here, where it costs no look-up. */
void *loop_annex(floop *loop);

/* As floop_run, for a caller that has passed guard_outermost and will call run_end_soon. If it
 * `is_done` already, only microtasks run. Returns true if floop_stop has ended the run. */
bool drive_until_done(floop *loop, bool is_done);

/* Ends the run once the current task's microtasks, or the current frame, have run. */
void run_end_soon(floop *loop);

/* Teardown has four steps, between which the layer above takes its own. */

/* Refuses new work, and waits until no other thread touches the program's memory. */
void loop_stop_work(floop *loop);

/* Ends every id and loan. */
void loop_end_work(floop *loop);

/* Discards microtasks, and closes the poller. */
void loop_close(floop *loop);

/* Releases the data slot, and frees the loop with its annex. */
void loop_free(floop *loop);

#endif
