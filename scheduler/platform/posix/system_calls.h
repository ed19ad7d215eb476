/* What this folder needs where POSIX has no call, or Linux a better one. linux/ and portable/ each
 * define these. files/file_system.h and files/feed.h have the same for files. */
#ifndef SCHEDULER_PLATFORM_POSIX_SYSTEM_CALLS_H
#define SCHEDULER_PLATFORM_POSIX_SYSTEM_CALLS_H

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/types.h>

#include "scheduler/platform/pages.h"

/* The mode of open for a directory that is only to be searched. It needs the fewest rights. */
extern const int open_to_search;

/* What to add to the flags of mmap. */
int pages_flags(enum page_use use);

/* The same for pages that were mapped on demand. It also keeps them from becoming a huge page,
 * whose first touch can take milliseconds. */
void pages_prepare(void *pages, size_t size, enum page_use use);

/* These two make a socket that does not block, and that no child inherits. They return -1 and set
 * errno if they fail. */
int open_socket(int family, int type);
int accept_socket(int server, struct sockaddr *peer, socklen_t *size);

/* As send, but never waits or raises a signal. A socket that `is_shared` may lack O_NONBLOCK. */
ssize_t send_at_once(int fd, const char *bytes, size_t size, bool is_shared);

/* As dup2, but `fd` keeps its FD_CLOEXEC. */
void descriptor_replace(int fd, int replacement);

/* False for what is always ready, as a regular file or /dev/null is. */
bool descriptor_can_be_polled(int fd);

/* True if libuv might agree to watch the descriptor, though it would never tell of it rightly. */
bool descriptor_fools_libuv(int fd);

/* True if a process of that group has yet to end. It may be slow, so not for the loop's thread. */
bool group_is_running(int group);

/* True if group_is_running counts a process until it has been reaped. */
extern const bool group_counts_zombies;

#endif
