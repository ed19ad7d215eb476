/* The libuv loop underneath: the one header that shows libuv.
 *
 * <uv.h> needs POSIX types, so compile with -std=gnu11 or define _GNU_SOURCE. */
#ifndef FRAMELOOP_UV_H
#define FRAMELOOP_UV_H

#include <uv.h>

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Put your own handles and requests on it, but never run, stop or close it. Active ones keep the
 * loop alive. Their callbacks come during the poll phase: bracket them with floop_enter and
 * floop_leave. floop_destroy closes the handles that are still open, and waits for requests, so
 * their memory must last until it returns. NULL if the call fails. */
FLOOP_API uv_loop_t *floop_uv(floop *loop);

FLOOP_END_DECLS

#endif
