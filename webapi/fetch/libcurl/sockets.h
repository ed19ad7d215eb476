/* Opens a client's sockets and remembers them.
 *
 * We open them ourselves because child processes may inherit libcurl's own, and libcurl forgets why
 * opening one failed. It still closes them, and some versions do not always say when. */
#ifndef WEBAPI_FETCH_LIBCURL_SOCKETS_H
#define WEBAPI_FETCH_LIBCURL_SOCKETS_H

#include <stdbool.h>
#include <stddef.h>

#include <curl/curl.h>

/* A zeroed set is empty. */
struct sockets {
    struct known_socket *known; /* Some of these may have been closed. */
    size_t count;
    size_t capacity;
    bool has_new;
};

void sockets_clear(struct sockets *sockets);

/* On failure, this returns CURL_SOCKET_BAD and stores the reason in `*error`, which it otherwise
 * leaves alone. */
curl_socket_t sockets_open(struct sockets *sockets, const struct curl_sockaddr *address,
                           int *error);

/* Call this each time that libcurl has run, by when it has connected what it opened. */
void sockets_identify_new(struct sockets *sockets);

/* This asks the system about each socket, so it is not for the usual path. */
size_t sockets_count_open(struct sockets *sockets);

/* Notes that the socket has carried an HTTP/1 answer, and is kept for another request. */
void sockets_keep(struct sockets *sockets, curl_socket_t socket);

/* True if the socket between these ports is a kept one, and the server has closed it or spoken out
 * of turn, as TLS does to say goodbye. */
bool sockets_is_stale(const struct sockets *sockets, int local_port, int remote_port);

#endif
