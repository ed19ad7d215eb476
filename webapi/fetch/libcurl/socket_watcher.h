/* Tells when one of libcurl's sockets is ready, or when its timeout has passed in real time. */
#ifndef WEBAPI_FETCH_LIBCURL_SOCKET_WATCHER_H
#define WEBAPI_FETCH_LIBCURL_SOCKET_WATCHER_H

#include <curl/curl.h>
#include <frameloop/base.h>

struct socket_watcher;

/* Runs in the poll phase. `events` has the bits FLOOP_READABLE and FLOOP_WRITABLE. When the timeout
 * passes, `socket` is CURL_SOCKET_TIMEOUT and `events` is 0. */
typedef void socket_ready_fn(void *data, curl_socket_t socket, unsigned events);

/* The watcher does not keep the loop alive; each fetch does that for itself. On failure, this sets
 * the last error and returns NULL. */
struct socket_watcher *socket_watcher_open(floop *loop, socket_ready_fn *on_ready, void *data);

/* Ends every watch, but closes none of libcurl's sockets. NULL is harmless. */
void socket_watcher_close(struct socket_watcher *watcher);

/* Waits for `events` on the socket, or stops watching it if they are 0. Returns 0, or sets the last
 * error and returns its code. */
int socket_watcher_watch(struct socket_watcher *watcher, curl_socket_t socket, unsigned events);

/* Replaces the timeout, which fires once, or clears it if `ms` is negative. */
void socket_watcher_set_timeout(struct socket_watcher *watcher, long ms);

#endif
