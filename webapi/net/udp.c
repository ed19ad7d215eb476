/* UDP sockets. */
#include <stdlib.h>
#include <string.h>

#include <frameloop/udp.h>

#include "webapi/io/litter.h"
#include "webapi/net/socket.h"
#include "webapi/stream/receive_buffer.h"
#include "webapi/stream/writing.h"

/* What a queued datagram counts for beside its bytes, or empty ones could queue without limit. */
enum {
    DATAGRAM_OVERHEAD = 128
};

struct udp_socket {
    struct socket socket;
    struct list unsent; /* datagrams that the kernel has had no room for, the oldest first */
    size_t unsent_size;
};

struct datagram {
    struct list link;
    union address to;
    size_t size;
    char bytes[];
};

static struct udp_socket *udp_of(struct source *source)
{
    return CONTAINER_OF(source, struct udp_socket, socket.source);
}

static void update_watch(struct source *source)
{
    const struct udp_socket *udp = udp_of(source);
    channel_watch(udp->socket.channel,
                  (source_is_heard(source, "message") ? CHANNEL_READABLE : 0U) |
                      (udp->unsent_size > 0 ? CHANNEL_WRITABLE : 0U));
}

static void receive(struct socket *socket)
{
    struct receive_buffer *buffer = receive_buffer_of(socket->source.loop);
    char *room = buffer ? receive_buffer_claim(buffer) : NULL;
    const ptrdiff_t count =
        room ? socket_receive_from(socket->channel, room, RECEIVE_SIZE, &socket->peer)
             : FLOOP_ENOMEM;
    if (count >= 0) {
        const floop_result message = receive_buffer_take(buffer, (size_t)count);
        source_ready(&socket->source);
        source_emit_held(&socket->source, "message", message);
    } else if (count != -EAGAIN) {
        source_emit(
            &socket->source, "error",
            floop_error((int)count, "cannot receive a datagram: %s", floop_strerror((int)count)));
    }
}

/* Tries the oldest unsent datagram. Returns its error, or nothing. */
static floop_result send_oldest(struct udp_socket *udp)
{
    struct datagram *datagram = CONTAINER_OF(udp->unsent.next, struct datagram, link);
    const ptrdiff_t count =
        socket_send_to(udp->socket.channel, datagram->bytes, datagram->size, &datagram->to);
    if (count == -EAGAIN)
        return floop_nothing();
    const union address to = datagram->to;
    udp->unsent_size -= DATAGRAM_OVERHEAD + datagram->size;
    free(CONTAINER_OF(list_pop(&udp->unsent), struct datagram, link));
    source_ready(&udp->socket.source);
    if (count >= 0)
        return floop_nothing();
    const struct address_label label = address_label(&to);
    return floop_error((int)count, "cannot send to %s: %s", label.text, floop_strerror((int)count));
}

static void run_socket(struct source *source)
{
    struct udp_socket *udp = udp_of(source);
    const floop_result sent = udp->unsent_size > 0 ? send_oldest(udp) : floop_nothing();
    update_watch(source);
    if (sent.error)
        source_emit(source, "error", sent);
    else if (source_is_heard(source, "message"))
        receive(&udp->socket);
}

static size_t free_datagram(floop *loop, struct list *link)
{
    (void)loop;
    struct datagram *datagram = CONTAINER_OF(link, struct datagram, link);
    const size_t size = datagram->size;
    free(datagram);
    return size;
}

static void close_socket(struct source *source)
{
    struct udp_socket *udp = udp_of(source);
    channel_close(udp->socket.channel);
    litter_clear(source->loop, &udp->unsent, free_datagram);
}

static const char *const events[] = {"message", "error", NULL};
static const struct source_type udp_type = {"UDP socket", events,       true,
                                            run_socket,   update_watch, close_socket};

floop_id floop_udp_bind(floop *loop, const char *ip, int port, const floop_udp_options *options)
{
    static const floop_udp_options defaults;
    if (!options)
        options = &defaults;
    union address address;
    if (guard_admit(loop, __func__) || address_parse(&address, ip, port, __func__) ||
        floop_check_reserved(options->reserved, sizeof options->reserved, __func__))
        return 0;
    const struct binding binding = {options->ipv6_only, options->reuse_address, options->broadcast};
    struct channel *channel = NULL;
    const int error = socket_bind_datagrams(io_poller(loop), &address, binding, &channel);
    if (error) {
        const struct address_label place = address_label(&address);
        return socket_refuse(error, "bind to", place.text, __func__);
    }
    struct udp_socket *udp = socket_open(loop, &udp_type, sizeof *udp, channel, __func__);
    if (!udp)
        return 0;
    list_init(&udp->unsent);
    return udp->socket.source.id;
}

static int queue_datagram(struct udp_socket *udp, const union address *to, const void *bytes,
                          size_t size)
{
    struct datagram *datagram = malloc(sizeof *datagram + size);
    if (!datagram)
        return FLOOP_ENOMEM;
    *datagram = (struct datagram){.to = *to, .size = size};
    if (size > 0)
        memcpy(datagram->bytes, bytes, size);
    list_append(&udp->unsent, &datagram->link);
    udp->unsent_size += DATAGRAM_OVERHEAD + size;
    update_watch(&udp->socket.source);
    return 0;
}

static int send_or_queue(struct udp_socket *udp, const union address *to, const void *bytes,
                         size_t size)
{
    if (size > UINT16_MAX)
        return -EMSGSIZE;
    const ptrdiff_t count =
        udp->unsent_size > 0 ? -EAGAIN : socket_send_to(udp->socket.channel, bytes, size, to);
    if (count == -EAGAIN)
        return queue_datagram(udp, to, bytes, size);
    return count < 0 ? (int)count : 0;
}

int floop_udp_send(floop *loop, floop_id socket, const char *ip, int port, const void *bytes,
                   size_t size)
{
    union address to;
    struct udp_socket *udp =
        guard_admit(loop, __func__) ? NULL : source_require(loop, socket, &udp_type, __func__);
    if (!udp || address_parse(&to, ip, port, __func__))
        return floop_last_error();
    if (!bytes && size > 0)
        return fail_null(__func__, "pointer to the bytes");
    bytes_check_fresh(bytes);
    const size_t limit = limit_of(loop, FLOOP_LIMIT_WRITE_QUEUE);
    const bool has_room = size <= limit && udp->unsent_size <= limit - size;
    const int error = has_room ? send_or_queue(udp, &to, bytes, size) : FLOOP_ELIMIT;
    if (!error)
        return 0;
    const struct address_label label = address_label(&to);
    if (!has_room)
        return fail_write_queue(loop, size, udp->unsent_size, label.text, __func__);
    socket_refuse(error, "send to", label.text, __func__);
    return error;
}
