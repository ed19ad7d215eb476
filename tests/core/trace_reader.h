/* Reads a trace back with a JSON library. */
#ifndef TESTS_CORE_TRACE_READER_H
#define TESTS_CORE_TRACE_READER_H

#include <jansson.h>

/* Parses the file and returns its events, which are valid until the next call. Asserts what holds
 * for any trace: time never goes back, every slice that begins also ends, and each arrow starts in
 * a slice and ends in one, at most once. */
const json_t *read_trace(const char *path);

/* Logs the slices as "outer( inner( ) )". Those that only anchor an arrow are left out. */
void log_slices(const json_t *events);

/* Logs each arrow as "from>to", in the order of their arrival. */
void log_arrows(const json_t *events);

/* The first event with this "ph" and name. Asserts that there is one. */
const json_t *find_event(const json_t *events, const char *type, const char *name);

/* A string field of an event; "" if it has none. */
const char *text_of(const json_t *event, const char *field);

double time_ms_of(const json_t *event);

#endif
