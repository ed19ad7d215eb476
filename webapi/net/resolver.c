#include "webapi/net/resolver.h"

#include <string.h>

#include "scheduler/platform/process.h"
#include "webapi/io/pool_job.h"

static void free_resolver(struct resolver *resolver)
{
    uv_freeaddrinfo(resolver->uv.addrinfo);
    pool_leave(resolver->pool);
    free(resolver);
}

static void on_answer(uv_getaddrinfo_t *uv, int status, struct addrinfo *addresses)
{
    struct resolver *resolver = CONTAINER_OF(uv, struct resolver, uv);
    if (!resolver->request) {
        free_resolver(resolver);
        return;
    }
    resolver->has_answered = true;
    /* getaddrinfo reports a lack of descriptors as an unknown name. */
    const int shortage = status ? process_check_free_descriptors() : 0;
    resolver->error = shortage ? shortage : status;
    resolver->next = addresses;
    clock_let_go(resolver->request->loop);
    request_ready(resolver->request, IO_POLL);
}

struct resolver *resolver_start(struct request *request, const char *host)
{
    static const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    floop *loop = request->loop;
    struct pool_lanes *pool = pool_enter(loop, request->call);
    if (!pool)
        return NULL;
    struct resolver *resolver = calloc(1, sizeof *resolver);
    const int error = resolver ? uv_getaddrinfo(poller_uv(io_poller(loop)), &resolver->uv,
                                                on_answer, host, NULL, &hints)
                               : FLOOP_ENOMEM;
    if (error) {
        floop_fail(error, "%s: cannot look up %s: %s", request->call, host, floop_strerror(error));
        pool_leave(pool);
        free(resolver);
        return NULL;
    }
    resolver->pool = pool;
    resolver->request = request;
    clock_hold(loop);
    return resolver;
}

static bool is_repeat(const struct addrinfo *first, const struct addrinfo *entry)
{
    for (; first != entry; first = first->ai_next) {
        if (first->ai_addrlen == entry->ai_addrlen &&
            memcmp(first->ai_addr, entry->ai_addr, entry->ai_addrlen) == 0)
            return true;
    }
    return false;
}

bool resolver_next(struct resolver *resolver, union address *address)
{
    while (resolver->next) {
        const struct addrinfo *entry = resolver->next;
        resolver->next = entry->ai_next;
        if (entry->ai_addrlen <= sizeof *address && !is_repeat(resolver->uv.addrinfo, entry)) {
            memcpy(address, entry->ai_addr, entry->ai_addrlen);
            return true;
        }
    }
    return false;
}

floop_result resolver_error(const char *host, int code)
{
    return floop_error(code, "cannot look up %s: %s", host, floop_strerror(code));
}

void resolver_release(struct resolver *resolver)
{
    if (!resolver)
        return;
    if (resolver->has_answered) {
        free_resolver(resolver);
        return;
    }
    clock_let_go(resolver->request->loop);
    resolver->request = NULL;
    uv_cancel((uv_req_t *)&resolver->uv);
}

int resolver_check_host(const char *host, const char *call)
{
    if (!host)
        return fail_null(call, "host");
    if (!*host || strnlen(host, HOST_SIZE) == HOST_SIZE)
        return floop_fail(FLOOP_EINVAL, "%s: a host has 1 to %d bytes", call, HOST_SIZE - 1);
    return 0;
}
