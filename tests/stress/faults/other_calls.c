/* The system's calls on sockets, watches, threads and children, and libuv's that stand for one. */
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include <uv.h>

#include "wrapped.h"

enum {
    NEW_WATCH = NO_MEMORY | NO_SPACE
};

MAY_FAIL(socket, NEW_DESCRIPTOR | NO_BUFFERS | DENIED, (int family, int type, int protocol),
         (family, type, protocol))
MAY_FAIL(bind, NO_MEMORY | DENIED, (int fd, const struct sockaddr *address, socklen_t size),
         (fd, address, size))
MAY_FAIL(listen, DENIED, (int fd, int backlog), (fd, backlog))
MAY_FAIL(connect, NO_MEMORY | DENIED, (int fd, const struct sockaddr *address, socklen_t size),
         (fd, address, size))
MAY_FAIL(accept4, NEW_DESCRIPTOR | NO_BUFFERS | INTERRUPTED | NOT_READY,
         (int fd, struct sockaddr *peer, socklen_t *size, int flags), (fd, peer, size, flags))
MAY_FAIL(setsockopt, NO_MEMORY, (int fd, int level, int name, const void *value, socklen_t size),
         (fd, level, name, value, size))
MAY_FAIL(getsockname, NO_BUFFERS, (int fd, struct sockaddr *address, socklen_t *size),
         (fd, address, size))

MAY_FAIL(epoll_create1, NEW_DESCRIPTOR, (int flags), (flags))
MAY_FAIL(epoll_ctl, change == EPOLL_CTL_ADD ? NEW_WATCH : 0,
         (int set, int change, int fd, struct epoll_event *event), (set, change, fd, event))
MAY_FAIL(eventfd, NEW_DESCRIPTOR, (unsigned count, int flags), (count, flags))
MAY_FAIL(timerfd_create, NEW_DESCRIPTOR, (int clock, int flags), (clock, flags))
MAY_FAIL(inotify_init1, NEW_DESCRIPTOR, (int flags), (flags))
MAY_FAIL(inotify_add_watch, NEW_WATCH | INTERRUPTED, (int fd, const char *path, uint32_t mask),
         (fd, path, mask))

WRAP(poll, int, (struct pollfd * watched, nfds_t count, int wait_ms))
{
    if (count == 0)
        return 0; /* This is a pause for a shortage to pass, and ours does not pass with time. */
    return strike("poll", INTERRUPTED) ? -1 : __real_poll(watched, count, wait_ms);
}

MAY_FAIL(waitid, flags &WNOHANG ? 0 : INTERRUPTED,
         (idtype_t type, id_t id, siginfo_t *news, int flags), (type, id, news, flags))
MAY_GIVE(pthread_create, int, errno, NO_THREADS,
         (pthread_t * thread, const pthread_attr_t *attributes, void *(*fn)(void *), void *data),
         (thread, attributes, fn, data))
MAY_GIVE(posix_spawn, int, errno, NO_THREADS | NO_MEMORY | NO_SYSTEM_FILES | BAD_DISK | DENIED,
         (pid_t * pid, const char *path, const posix_spawn_file_actions_t *actions,
          const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]),
         (pid, path, actions, attributes, arguments, environment))
MAY_GIVE(posix_spawn_file_actions_adddup2, int, errno, NO_MEMORY,
         (posix_spawn_file_actions_t * actions, int from, int to), (actions, from, to))

MAY_GIVE(uv_loop_init, int, -errno, NEW_DESCRIPTOR, (uv_loop_t * uv), (uv))
MAY_GIVE(uv_poll_init, int, -errno, NEW_WATCH, (uv_loop_t * uv, uv_poll_t *watch, int fd),
         (uv, watch, fd))
MAY_GIVE(uv_poll_init_socket, int, -errno, NEW_WATCH, (uv_loop_t * uv, uv_poll_t *watch, int fd),
         (uv, watch, fd))
MAY_GIVE(uv_pipe, int, -errno, NEW_DESCRIPTOR, (int ends[2], int read_flags, int write_flags),
         (ends, read_flags, write_flags))
MAY_GIVE(uv_socketpair, int, -errno, NEW_DESCRIPTOR,
         (int type, int protocol, int ends[2], int first_flags, int second_flags),
         (type, protocol, ends, first_flags, second_flags))
MAY_GIVE(uv_thread_create, int, -errno, NO_THREADS,
         (uv_thread_t * thread, uv_thread_cb fn, void *data), (thread, fn, data))
MAY_GIVE(uv_thread_create_ex, int, -errno, NO_THREADS,
         (uv_thread_t * thread, const uv_thread_options_t *options, uv_thread_cb fn, void *data),
         (thread, options, fn, data))

/* glibc tells of a lack of descriptors only in errno. */
MAY_GIVE(uv_getaddrinfo, int, errno == ENOMEM ? UV_EAI_MEMORY : UV_EAI_NONAME, NEW_DESCRIPTOR,
         (uv_loop_t * uv, uv_getaddrinfo_t *request, uv_getaddrinfo_cb fn, const char *host,
          const char *service, const struct addrinfo *hints),
         (uv, request, fn, host, service, hints))
