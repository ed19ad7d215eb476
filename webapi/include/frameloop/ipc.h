/* Connections between the programs of one machine, named by a path. Each connection is a two-way
 * stream: see <frameloop/stream.h>. A path that is too long (see docs/limits.md) fails with
 * FLOOP_ENAMETOOLONG.
 *
 * These are Unix sockets. On Windows they are named pipes: see docs/platforms.md. */
#ifndef FRAMELOOP_IPC_H
#define FRAMELOOP_IPC_H

#include <frameloop/stream.h>

FLOOP_BEGIN_DECLS

typedef struct floop_ipc_listen_options {
    /* Connections that may wait to be accepted; default the system's maximum. */
    int backlog;
    void *reserved[4];
} floop_ipc_listen_options;

/* Makes a server, with the same events as one from floop_tcp_listen. Cancel the id to stop
 * listening and remove the socket's file. A socket that a crashed server has left at `path` is
 * replaced. If a live socket or any other kind of file is there, the call fails with
 * FLOOP_EADDRINUSE. The umask and the directory's permissions decide who may connect to a Unix
 * socket. */
FLOOP_API floop_id floop_ipc_listen(floop *loop, const char *path,
                                    const floop_ipc_listen_options *options);

/* Connects to a server, and fulfils with the stream, in `id`. While the server's backlog is full,
 * the attempt waits. `signal` may be NULL, and covers only the attempt. */
FLOOP_API floop_promise *floop_ipc_connect(floop *loop, const char *path, floop_signal *signal);

FLOOP_END_DECLS

#endif
