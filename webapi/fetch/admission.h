/* Decides which fetch may use a connection next, within a limit for each host and one for all.
 * libcurl has such limits too, but it keeps one queue for all hosts, in which a silent host holds
 * up the others. */
#ifndef WEBAPI_FETCH_ADMISSION_H
#define WEBAPI_FETCH_ADMISSION_H

#include <stdbool.h>
#include <stddef.h>

#include "scheduler/base/list.h"

enum {
    HOST_BUCKETS = 1024 /* Chains stay short even if each of 10,000 fetches has its own host. */
};

struct host;

/* A fetch holds a ticket while it waits, and then while it runs. */
struct ticket {
    struct host *host;
    bool is_admitted;
    struct list link;
};

struct admission {
    struct list ready; /* Hosts that have a waiting ticket and room for it. They take turns. */
    size_t admitted;
    size_t places; /* The limit for all hosts. Set it only while there are no tickets. */
    struct host *hosts[HOST_BUCKETS]; /* A hash table of the hosts that have any ticket. */
};

void admission_init(struct admission *admission);

/* Puts the ticket at the back of its host's queue. Returns false if there is no memory. */
bool admission_join(struct admission *admission, struct ticket *ticket, const char *host_name);

bool admission_has_next(const struct admission *admission);

/* Admits the next ticket for which there is room and returns it, or returns NULL. */
struct ticket *admission_next(struct admission *admission);

/* Gives up the ticket's place, whether it has been admitted or still waits. */
void admission_leave(struct admission *admission, struct ticket *ticket);

#endif
