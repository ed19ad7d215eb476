/* One look-up of a name, on libuv's pool. */
#ifndef WEBAPI_NET_RESOLVER_H
#define WEBAPI_NET_RESOLVER_H

#include "webapi/io/request.h"
#include "webapi/net/address.h"

enum {
    HOST_SIZE = 255 /* the longest name, with a final dot and a NUL */
};

struct resolver {
    uv_getaddrinfo_t uv;
    struct pool_lanes *pool;
    struct request *request; /* It is NULL after resolver_release. */
    bool has_answered;
    int error;
    const struct addrinfo *next;
};

/* Starts a look-up, which makes `request` ready once there is an answer. If it cannot start, this
 * sets the last error and returns NULL. */
struct resolver *resolver_start(struct request *request, const char *host);

/* Gives the answer's next address, skipping repeats. Returns false if none is left. */
bool resolver_next(struct resolver *resolver, union address *address);

/* Makes the error "cannot look up HOST: CAUSE". */
floop_result resolver_error(const char *host, int code);

/* Frees the resolver, or cancels a look-up that is under way and frees it when libuv answers. NULL
 * is harmless. */
void resolver_release(struct resolver *resolver);

/* Fails, naming `call`, unless `host` could be a name or an address. */
int resolver_check_host(const char *host, const char *call);

#endif
