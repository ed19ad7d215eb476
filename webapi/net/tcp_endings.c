#include "webapi/net/tcp_endings.h"

#include "scheduler/seams/io.h"

enum {
    REMEMBERED = 1024
};

struct endings {
    size_t count;
    struct tcp_ending ring[REMEMBERED];
};

static const struct local_type endings_type = {.size = sizeof(struct endings)};

void tcp_endings_add(const struct socket *socket, int error)
{
    struct endings *endings = local_get(socket->source.loop, &endings_type);
    if (endings)
        endings->ring[endings->count++ % REMEMBERED] =
            (struct tcp_ending){socket->source.id, error, socket->peer};
}

const struct tcp_ending *tcp_endings_find(floop *loop, floop_id socket)
{
    if (!socket || callback_find(loop, socket).record)
        return NULL;
    const struct endings *endings = local_get(loop, &endings_type);
    for (size_t age = 1; endings && age <= endings->count && age <= REMEMBERED; age++) {
        const struct tcp_ending *ending = &endings->ring[(endings->count - age) % REMEMBERED];
        if (ending->socket == socket)
            return ending;
    }
    return NULL;
}
