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
    struct request *request; /* NULL once that has let go */
    bool has_answered;
    int error;
    const struct addrinfo *next;
};

/* Makes `request` ready once there is an answer. NULL if it fails, with the last error set. */
struct resolver *resolver_start(struct request *request, const char *host);

/* Takes the next address that has not been given before, or returns false. */
bool resolver_next(struct resolver *resolver, union address *address);

/* "cannot look up HOST: CAUSE". */
floop_result resolver_error(const char *host, int code);

/* At any time. NULL is harmless. */
void resolver_release(struct resolver *resolver);

/* Fails, naming `call`, unless `host` could be a name or an address. */
int resolver_check_host(const char *host, const char *call);

#endif
