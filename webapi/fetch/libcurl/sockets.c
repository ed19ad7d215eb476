/* The calls on sockets here are the same on every system, and libcurl's header declares them. */
#include "webapi/fetch/libcurl/sockets.h"

#include <stdlib.h>

#include <frameloop/error.h>

#include "webapi/fetch/libcurl/system_calls.h"

struct known_socket {
    curl_socket_t socket;
    bool is_new;     /* libcurl has not returned since it was opened, so it may have no port yet. */
    int local_port;  /* Tells the socket from whatever has its number later. */
    int remote_port; /* This is 0 until the socket is kept. */
};

/* Returns the port at one end of the socket, or 0 if there is none. */
static int port_of(curl_socket_t socket, bool is_remote)
{
    union {
        struct sockaddr any;
        struct sockaddr_storage room;
    } address = {.room = {0}};
    curl_socklen_t size = sizeof address;
    if (is_remote ? getpeername(socket, &address.any, &size)
                  : getsockname(socket, &address.any, &size))
        return 0;
    if (address.any.sa_family != AF_INET && address.any.sa_family != AF_INET6)
        return 0;
    /* Both kinds of address start with the port. */
    const unsigned char *bytes = (const unsigned char *)address.any.sa_data;
    return (bytes[0] << 8) | bytes[1];
}

static bool is_open(const struct known_socket *known)
{
    return known->is_new ||
           (known->local_port && port_of(known->socket, false) == known->local_port);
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

static struct known_socket *find(const struct sockets *sockets, curl_socket_t socket)
{
    for (size_t i = 0; i < sockets->count; i++)
        if (sockets->known[i].socket == socket)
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
    curl_socket_t socket = CURL_SOCKET_BAD;
    const int failure = make_room(sockets) ? system_open_socket(address, &socket) : FLOOP_ENOMEM;
    if (failure) {
        *error = failure;
        return CURL_SOCKET_BAD;
    }
    struct known_socket *known = find(sockets, socket);
    if (!known)
        known = &sockets->known[sockets->count++];
    *known = (struct known_socket){.socket = socket, .is_new = true};
    sockets->has_new = true;
    return socket;
}

void sockets_identify_new(struct sockets *sockets)
{
    for (size_t i = 0; sockets->has_new && i < sockets->count; i++) {
        struct known_socket *known = &sockets->known[i];
        if (known->is_new)
            known->local_port = port_of(known->socket, false);
        known->is_new = false;
    }
    sockets->has_new = false;
}

void sockets_keep(struct sockets *sockets, curl_socket_t socket)
{
    struct known_socket *known = find(sockets, socket);
    if (known && !known->remote_port)
        known->remote_port = port_of(socket, true);
}

bool sockets_is_stale(const struct sockets *sockets, int local_port, int remote_port)
{
    /* Connections to different hosts may share both ports. Unless all of them are stale, we cannot
     * be sure of the one that is meant. */
    bool is_stale = false;
    for (size_t i = 0; local_port > 0 && remote_port > 0 && i < sockets->count; i++) {
        const struct known_socket *known = &sockets->known[i];
        if (known->local_port != local_port || known->remote_port != remote_port || !is_open(known))
            continue;
        is_stale = system_is_readable(known->socket);
        if (!is_stale)
            break;
    }
    return is_stale;
}
