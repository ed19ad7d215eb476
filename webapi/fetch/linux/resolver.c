/* Each name gets a detached thread, which queues what getaddrinfo finds and signals an eventfd. */
#include "webapi/fetch/resolver.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

#include "scheduler/base/list.h"
#include "webapi/fetch/system_calls.h"

struct resolver {
    floop *loop;
    floop_id watch;
    void (*on_news)(void *data);
    void *data;
    pthread_mutex_t lock; /* Guards the fields below. */
    int bell;             /* Readable while `answered` has anything, and -1 once closed. */
    struct list answered;
    size_t users; /* The loop and each thread. The last to leave frees the resolver. */
};

struct query {
    struct resolver *resolver;
    struct resolution resolution;
    struct list link;
    char name[];
};

static void unlock_and_leave(struct resolver *resolver)
{
    const bool is_last = --resolver->users == 0;
    pthread_mutex_unlock(&resolver->lock);
    if (!is_last)
        return;
    pthread_mutex_destroy(&resolver->lock);
    free(resolver);
}

/* Adds the address to the list, if there is room. The list has no way to give an IPv6 scope. */
static void add_address(char *list, const struct addrinfo *address)
{
    const struct sockaddr_in *v4 = (const void *)address->ai_addr;
    const struct sockaddr_in6 *v6 = (const void *)address->ai_addr;
    const bool is_v6 = address->ai_family == AF_INET6;
    const void *bytes = is_v6 ? (const void *)&v6->sin6_addr : (const void *)&v4->sin_addr;
    const size_t used = strlen(list);
    char text[INET6_ADDRSTRLEN];
    if ((is_v6 && v6->sin6_scope_id) || used + sizeof text + sizeof ",[]" > ADDRESSES_SIZE ||
        !inet_ntop(address->ai_family, bytes, text, sizeof text))
        return;
    (void)snprintf(list + used, ADDRESSES_SIZE - used, is_v6 ? "%s[%s]" : "%s%s", used ? "," : "",
                   text);
}

static int find_addresses(const char *name, char *list)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    errno = 0;
    const int code = getaddrinfo(name, NULL, &hints, &found);
    if (code == EAI_MEMORY)
        return FLOOP_ENOMEM;
    if (code != 0) {
        /* getaddrinfo may report a lack of descriptors as an unknown name. */
        const int error = errno == EMFILE || errno == ENFILE ? -errno : system_check_descriptors();
        return error ? error : FLOOP_ENOHOST;
    }
    for (const struct addrinfo *address = found; address; address = address->ai_next)
        add_address(list, address);
    freeaddrinfo(found);
    return 0;
}

static void *answer_query(void *data)
{
    struct query *query = data;
    struct resolver *resolver = query->resolver;
    query->resolution.error = find_addresses(query->name, query->resolution.addresses);
    pthread_mutex_lock(&resolver->lock);
    if (resolver->bell < 0) {
        free(query);
    } else {
        list_append(&resolver->answered, &query->link);
        eventfd_write(resolver->bell, 1);
    }
    unlock_and_leave(resolver);
    return NULL;
}

/* The thread blocks every signal, so that the program's handlers run on the program's threads. */
static int start_thread(struct query *query)
{
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t thread;
    const int error = pthread_create(&thread, NULL, answer_query, query);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (!error)
        pthread_detach(thread);
    return -error;
}

int resolver_ask(struct resolver *resolver, const char *name, void *tag)
{
    const size_t size = strlen(name) + 1;
    struct query *query = calloc(1, sizeof *query + size);
    if (!query)
        return FLOOP_ENOMEM;
    query->resolver = resolver;
    query->resolution.tag = tag;
    memcpy(query->name, name, size);

    pthread_mutex_lock(&resolver->lock);
    const int error = start_thread(query);
    if (error)
        free(query);
    else
        resolver->users++;
    pthread_mutex_unlock(&resolver->lock);
    return error;
}

const struct resolution *resolver_peek(struct resolver *resolver)
{
    pthread_mutex_lock(&resolver->lock);
    struct list *first = list_is_empty(&resolver->answered) ? NULL : resolver->answered.next;
    pthread_mutex_unlock(&resolver->lock);
    return first ? &CONTAINER_OF(first, struct query, link)->resolution : NULL;
}

void resolver_drop(struct resolver *resolver)
{
    pthread_mutex_lock(&resolver->lock);
    free(CONTAINER_OF(list_pop(&resolver->answered), struct query, link));
    eventfd_t rings;
    if (list_is_empty(&resolver->answered))
        eventfd_read(resolver->bell, &rings);
    pthread_mutex_unlock(&resolver->lock);
}

/* Users see this function's name in traces and reports. */
static void fetch_lookup(floop *loop, int fd, unsigned events, void *data)
{
    (void)loop;
    (void)fd;
    (void)events;
    const struct resolver *resolver = data;
    resolver->on_news(resolver->data);
}

static int watch_bell(struct resolver *resolver)
{
    resolver->bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (resolver->bell < 0) {
        const int error = -errno;
        return floop_fail(error, "%s", floop_strerror(error));
    }
    floop *loop = resolver->loop;
    resolver->watch = floop_watch(loop, resolver->bell, FLOOP_READABLE, fetch_lookup, resolver);
    return resolver->watch ? floop_keep_alive(loop, resolver->watch, false) : floop_last_error();
}

struct resolver *resolver_open(floop *loop, void (*on_news)(void *data), void *data)
{
    struct resolver *resolver = malloc(sizeof *resolver);
    if (!resolver) {
        floop_fail(FLOOP_ENOMEM, "no memory");
        return NULL;
    }
    *resolver = (struct resolver){.loop = loop, .on_news = on_news, .data = data, .users = 1};
    pthread_mutex_init(&resolver->lock, NULL);
    list_init(&resolver->answered);
    if (watch_bell(resolver) < 0) {
        resolver_close(resolver);
        return NULL;
    }
    return resolver;
}

void resolver_close(struct resolver *resolver)
{
    if (!resolver)
        return;
    floop_cancel(resolver->loop, resolver->watch);
    pthread_mutex_lock(&resolver->lock);
    if (resolver->bell >= 0)
        close(resolver->bell);
    resolver->bell = -1;
    for (struct list *link; (link = list_pop(&resolver->answered));)
        free(CONTAINER_OF(link, struct query, link));
    unlock_and_leave(resolver);
}
