/* The socket calls that libuv lacks, or makes in a way that would cost frames. A platform with no
 * libuv has no sockets. Each call that returns an int returns 0 or an error code.
 *
 * libuv would read every ready socket, up to 2 MiB of each, before a frame could run, and each read
 * would need a buffer until its callback's turn. So a socket here only says that it is readable,
 * and its own task reads. */
#ifndef SCHEDULER_PLATFORM_SOCKETS_H
#define SCHEDULER_PLATFORM_SOCKETS_H

#include <stdbool.h>

#include <uv.h>

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

struct os_socket;

/* Once a stream `has_hung_up` this is not called again, though bytes may be left to read. */
typedef void os_socket_readable_fn(struct os_socket *socket, bool has_hung_up);

/* Its owner initialises and closes the handle with libuv's own calls. */
struct os_socket {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_tcp_t tcp;
        uv_udp_t udp;
    };
    os_socket_readable_fn *on_readable;
};

/* Has `on_readable` called in each look or sleep in which there is something to read. */
void os_socket_start_reading(struct os_socket *socket, os_socket_readable_fn *on_readable);
void os_socket_stop_reading(struct os_socket *socket);

/* These three never wait. Each returns a count of bytes or an error code, which is -EAGAIN if it
 * would have had to wait. A stream reads 0 bytes at its end. `sender` may be NULL. */
ssize_t os_socket_read(struct os_socket *socket, char *bytes, size_t room, union address *sender);
ssize_t os_socket_peek(const struct os_socket *socket);
ssize_t os_socket_send(struct os_socket *socket, const char *bytes, size_t size);

/* As uv_write, but a broken connection gives an error and not a signal. `on_written` must call
 * os_socket_end_write. */
int os_socket_begin_write(struct os_socket *socket, uv_write_t *request, uv_buf_t buffer,
                          uv_write_cb on_written);
void os_socket_end_write(struct os_socket *socket);

/* Tells the peer at once that nothing more will be sent. */
void os_socket_shut_down(struct os_socket *socket);

int os_socket_local_address(const struct os_socket *socket, union address *address);

/* Takes connections from a bound socket, one at a time. With no free descriptor, uv_listen would
 * drop every waiting connection and say nothing. */
struct acceptor;
typedef void acceptor_fn(void *data);

int acceptor_open(struct os_socket *socket, int backlog, acceptor_fn *on_visitor, void *data,
                  struct acceptor **opened);

/* While `watching`, `on_visitor` is called in each look or sleep in which a connection waits. */
void acceptor_watch(struct acceptor *acceptor, bool watching);

/* Gives a connection for uv_tcp_open or acceptor_discard. Returns -EAGAIN if none waits. */
int acceptor_take(struct acceptor *acceptor, uv_os_sock_t *connection, union address *peer);
void acceptor_discard(uv_os_sock_t connection);

/* Frees the acceptor. Call this before its socket is closed. */
void acceptor_close(struct acceptor *acceptor);

#endif
