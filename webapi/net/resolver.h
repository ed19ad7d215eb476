/* One look-up of a name, on the thread pool. */
#ifndef WEBAPI_NET_RESOLVER_H
#define WEBAPI_NET_RESOLVER_H

#include "webapi/io/pool_job.h"
#include "webapi/net/address.h"

enum {
    HOST_SIZE = 255 /* the longest name, with a final dot and a NUL */
};

struct resolver {
    struct pool_task task;
    struct pool_lanes *pool;
    struct request *request;
    bool has_answered;
    int error;
    const struct addrinfo *next;
    /* The pool's thread uses only these, since it may outlive the loop. */
    char host[HOST_SIZE];
    int status;
    struct addrinfo *addresses;
};

/* Starts a look-up, which makes `request` ready once there is an answer. If it cannot start, this
 * sets the last error and returns NULL. `host` has passed resolver_check_host. */
struct resolver *resolver_start(struct request *request, const char *host);

/* Gives the answer's next address, skipping repeats. Returns false if none is left. */
bool resolver_next(struct resolver *resolver, union address *address);

/* Makes the error "cannot look up HOST: CAUSE". */
floop_result resolver_error(const char *host, int code);

/* Frees the resolver. A look-up that is under way is left to end by itself, and nothing waits for
 * it. NULL is harmless. */
void resolver_release(struct resolver *resolver);

/* Fails, naming `call`, unless `host` could be a name or an address. */
int resolver_check_host(const char *host, const char *call);

#endif
