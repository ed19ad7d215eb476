#include "webapi/fetch/sockets.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <frameloop/error.h>

struct known_socket {
    int fd;
    ino_t inode;    /* Tells the socket from whatever has its number later. */
    int local_port; /* Both ports are 0 until the socket is kept. */
    int remote_port;
};

static ino_t inode_of(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode) ? file.st_ino : 0;
}

static bool is_open(const struct known_socket *known)
{
    return inode_of(known->fd) == known->inode;
}

void sockets_clear(struct sockets *sockets)
{
    free(sockets->known);
}

size_t sockets_count_open(struct sockets *sockets)
{
    for (size_t i = sockets->count; i-- > 0;)
        if (!is_open(&sockets->known[i]))
            sockets->known[i] = sockets->known[--sockets->count];
    return sockets->count;
}

static struct known_socket *find(const struct sockets *sockets, int fd)
{
    for (size_t i = 0; i < sockets->count; i++)
        if (sockets->known[i].fd == fd)
            return &sockets->known[i];
    return NULL;
}

static bool make_room(struct sockets *sockets)
{
    if (sockets->count < sockets->capacity || 2 * sockets_count_open(sockets) < sockets->capacity)
        return true;
    const size_t capacity = 2 * (sockets->capacity + 4);
    struct known_socket *known = realloc(sockets->known, capacity * sizeof *known);
    if (!known)
        return false;
    sockets->known = known;
    sockets->capacity = capacity;
    return true;
}

curl_socket_t sockets_open(struct sockets *sockets, const struct curl_sockaddr *address, int *error)
{
    if (!make_room(sockets)) {
        *error = FLOOP_ENOMEM;
        return CURL_SOCKET_BAD;
    }
    const int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    if (fd < 0) {
        *error = -errno;
        return CURL_SOCKET_BAD;
    }
    struct known_socket *known = find(sockets, fd);
    if (!known)
        known = &sockets->known[sockets->count++];
    *known = (struct known_socket){.fd = fd, .inode = inode_of(fd)};
    return fd;
}

void sockets_keep(struct sockets *sockets, curl_socket_t socket)
{
    struct known_socket *known = find(sockets, socket);
    if (!known || known->local_port)
        return;
    /* IPv4 has its port in the same place. */
    struct sockaddr_in6 local = {0};
    struct sockaddr_in6 remote = {0};
    getsockname(socket, (struct sockaddr *)&local, &(socklen_t){sizeof local});
    getpeername(socket, (struct sockaddr *)&remote, &(socklen_t){sizeof remote});
    known->local_port = ntohs(local.sin6_port);
    known->remote_port = ntohs(remote.sin6_port);
}

bool sockets_is_stale(const struct sockets *sockets, int local_port, int remote_port)
{
    /* Connections to different hosts may share both ports. Unless all of them are stale, we cannot
     * be sure of the one that is meant. */
    bool is_stale = false;
    for (size_t i = 0; local_port > 0 && i < sockets->count; i++) {
        const struct known_socket *known = &sockets->known[i];
        if (known->local_port != local_port || known->remote_port != remote_port || !is_open(known))
            continue;
        is_stale = poll(&(struct pollfd){.fd = known->fd, .events = POLLIN}, 1, 0) == 1;
        if (!is_stale)
            break;
    }
    return is_stale;
}
