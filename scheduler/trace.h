/* Writes a trace in Chrome's JSON format, and remembers what scheduled the latest callbacks. */
#ifndef SCHEDULER_TRACE_H
#define SCHEDULER_TRACE_H

#include <frameloop/inspect.h>

#include "scheduler/nanos.h"

struct trace;

/* Origins number the arrows of a trace; 0 is none. Those up to `last_origin` belong to earlier
 * traces. Both calls set the thread's last error if they fail. */
struct trace *trace_open(const char *path, uint32_t last_origin);
int trace_close(struct trace *trace, nanos now);

bool trace_has_failed(const struct trace *trace);
uint32_t trace_last_origin(const struct trace *trace);

/* Slices nest. An end with no beginning is dropped, since a trace may start inside a callback.
 * The arrow of `origin` ends at the callback. */
void trace_begin_callback(struct trace *trace, nanos now, const floop_entry *callback,
                          floop_phase phase, uint32_t origin);
void trace_begin(struct trace *trace, nanos now, const char *name);
void trace_end(struct trace *trace, nanos now);

void trace_missed_frames(struct trace *trace, nanos now, unsigned missed, const char *blamed);

/* Starts an arrow at the running callback `name`, whose own origin is `parent`. */
uint32_t trace_schedule(struct trace *trace, nanos now, const char *name, uint32_t parent);

/* Spells what led to `origin`, as far as it is remembered: "parent <- grandparent". */
void trace_chain(const struct trace *trace, uint32_t origin, char *text, size_t size);

#endif
