/* Asks the system for a name's addresses, on a thread that nothing ever waits for. Each system's
 * folder implements this. A thread pool would not do, as a few slow names would fill it. */
#ifndef WEBAPI_FETCH_RESOLVER_H
#define WEBAPI_FETCH_RESOLVER_H

#include <frameloop/base.h>

enum {
    ADDRESSES_SIZE = 1024
};

struct resolver;

struct resolution {
    void *tag; /* As given to resolver_ask. */
    int error;
    /* As CURLOPT_RESOLVE takes them. This is empty if it cannot spell any of them. */
    char addresses[ADDRESSES_SIZE];
};

/* `on_news` runs in the poll phase, once a turn while resolutions wait to be taken. The resolver
 * does not keep the loop alive. On failure, this sets the last error and returns NULL. */
struct resolver *resolver_open(floop *loop, void (*on_news)(void *data), void *data);

/* Threads that still run drop what they find. NULL is harmless. */
void resolver_close(struct resolver *resolver);

/* Starts a thread for the name. Returns 0 or an error code. */
int resolver_ask(struct resolver *resolver, const char *name, void *tag);

/* Returns the oldest resolution, or NULL. It stays the oldest until resolver_drop frees it. */
const struct resolution *resolver_peek(struct resolver *resolver);
void resolver_drop(struct resolver *resolver);

#endif
