/* The libuv loop underneath: the one header that shows libuv.
 *
 * <uv.h> needs POSIX types, so compile with -std=gnu11 or define _GNU_SOURCE. */
#ifndef FRAMELOOP_UV_H
#define FRAMELOOP_UV_H

#include <uv.h>

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Returns the libuv loop, or NULL if the call fails. Put your own handles and requests on it, but
 * never run, stop or close it. Active ones keep the loop alive. Their callbacks come during the
 * poll phase, also under a host: put floop_enter and floop_leave around their code.
 *
 * floop_destroy closes the handles that are still open, and waits for requests, so their memory
 * must last until it returns. */
FLOOP_API uv_loop_t *floop_uv(floop *loop);

FLOOP_END_DECLS

#endif
