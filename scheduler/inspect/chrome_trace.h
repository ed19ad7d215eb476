/* Writes a trace in Chrome's JSON format, and remembers what scheduled the latest callbacks. */
#ifndef SCHEDULER_INSPECT_CHROME_TRACE_H
#define SCHEDULER_INSPECT_CHROME_TRACE_H

#include <frameloop/inspect.h>

#include "scheduler/base/nanos.h"

struct chrome_trace;

/* Origins number the arrows of a trace; 0 is none. Those up to `last_origin` belong to earlier
 * traces. Both calls set the thread's last error if they fail. */
struct chrome_trace *chrome_trace_open(const char *path, uint32_t last_origin);
int chrome_trace_close(struct chrome_trace *trace, nanos now);

bool chrome_trace_has_failed(const struct chrome_trace *trace);
uint32_t chrome_trace_last_origin(const struct chrome_trace *trace);

/* Slices nest. An end with no beginning is dropped, since a trace may start inside a callback.
 * The arrow of `origin` ends at the callback. */
void chrome_trace_begin_callback(struct chrome_trace *trace, nanos now, const floop_entry *callback,
                                 floop_phase phase, uint32_t origin);
void chrome_trace_begin(struct chrome_trace *trace, nanos now, const char *name);
void chrome_trace_end(struct chrome_trace *trace, nanos now);

void chrome_trace_missed_frames(struct chrome_trace *trace, nanos now, unsigned missed,
                                const char *blamed);

/* Starts an arrow at the running callback `name`, whose own origin is `parent`. */
uint32_t chrome_trace_schedule(struct chrome_trace *trace, nanos now, const char *name,
                               uint32_t parent);

/* Spells what led to `origin`, as far as it is remembered: "parent <- grandparent". */
void chrome_trace_chain(const struct chrome_trace *trace, uint32_t origin, char *text, size_t size);

#endif
