/* The process's one HTTP server, on loopback. */
#ifndef BENCH_IO_HTTP_SERVER_H
#define BENCH_IO_HTTP_SERVER_H

#include <stdbool.h>
#include <stdint.h>

/* Answers one request at a time, on a thread of its own, until it is stopped. */
void start_server(void);
void stop_server(void);

/* Only listens, so a request waits for good. */
void open_server(void);
bool server_has_caller(void);

/* The URL of a body of `size` bytes, valid until the next call. With the query "?unsized", the
 * response has no Content-Length. */
const char *url_for(int64_t size, const char *query);

#endif
