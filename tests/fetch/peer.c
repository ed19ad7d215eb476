#include "peer.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

static bool answers(const struct peer *peer)
{
    return peer->manner != PEER_REFUSES && peer->manner != PEER_IGNORES;
}

static void *answer_one(void *data)
{
    struct peer *peer = data;
    const int fd = accept(peer->listener, NULL, NULL);
    recv(fd, peer->request, sizeof peer->request - 1, 0);
    send(fd, peer->answer, strlen(peer->answer), MSG_NOSIGNAL);
    if (peer->manner == PEER_RESETS)
        setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    char rest[256];
    while (peer->manner == PEER_STALLS && recv(fd, rest, sizeof rest, 0) > 0)
        continue;
    close(fd);
    return NULL;
}

void peer_start(struct peer *peer, enum peer_manner manner, const char *answer)
{
    *peer = (struct peer){
        .listener = socket(AF_INET, SOCK_STREAM, 0), .manner = manner, .answer = answer};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(peer->listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(peer->listener, (struct sockaddr *)&address, &size), 0);
    peer->port = ntohs(address.sin_port);
    snprintf(peer->url, sizeof peer->url, "http://127.0.0.1:%d/", peer->port);
    if (manner != PEER_REFUSES)
        assert_int_equal(listen(peer->listener, 64), 0);
    if (answers(peer))
        assert_int_equal(pthread_create(&peer->thread, NULL, answer_one, peer), 0);
}

void peer_stop(struct peer *peer)
{
    if (answers(peer))
        pthread_join(peer->thread, NULL);
    close(peer->listener);
}
