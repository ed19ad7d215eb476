/* What the I/O benchmarks share. */
#ifndef BENCH_IO_LOOPBACK_H
#define BENCH_IO_LOOPBACK_H

#include <frameloop/frameloop.h>

#include "harness.h"

#define IO_TABLE "I/O"

floop *create_loop(void);

/* Listens on loopback, and returns the port. */
int serve(floop *loop, floop_listener_fn *on_connection, void *data);

/* A plain blocking socket, connected to `port`. */
int connect_plain(int port);

void allow_descriptors(int count);

/* Makes a sparse file that vanishes with the process, and returns its path, until the next call. */
const char *make_file(int64_t size);

/* Pool work that keeps its thread busy until it is aborted, and one that gives up after 20 ms. */
floop_work_fn spin_until_aborted;
floop_work_fn spin_briefly;

#endif
