#include "webapi/fetch/admission.h"

#include <stdlib.h>
#include <string.h>

#include "webapi/fetch/text.h"

enum {
    MOST_ADMITTED_PER_HOST = 32
};

struct host {
    struct list waiting;
    size_t admitted;
    bool is_ready;
    struct list ready_link;
    struct host *next_in_bucket;
    char name[];
};

void admission_init(struct admission *admission)
{
    *admission = (struct admission){0};
    list_init(&admission->ready);
}

/* Returns the pointer that leads to the host with this name, or else the NULL that ends its
 * bucket. */
static struct host **slot_of(struct admission *admission, const char *name)
{
    struct host **slot = &admission->hosts[text_hash(name) % HOST_BUCKETS];
    while (*slot && strcmp((*slot)->name, name) != 0)
        slot = &(*slot)->next_in_bucket;
    return slot;
}

static struct host *find_or_add_host(struct admission *admission, const char *name)
{
    struct host **slot = slot_of(admission, name);
    if (*slot)
        return *slot;
    const size_t size = strlen(name) + 1;
    struct host *host = calloc(1, sizeof *host + size);
    if (!host)
        return NULL;
    memcpy(host->name, name, size);
    list_init(&host->waiting);
    *slot = host;
    return host;
}

static void set_ready(struct admission *admission, struct host *host, bool is_ready)
{
    if (is_ready && !host->is_ready)
        list_append(&admission->ready, &host->ready_link);
    else if (!is_ready && host->is_ready)
        list_remove(&host->ready_link);
    host->is_ready = is_ready;
}

static void update_ready(struct admission *admission, struct host *host)
{
    /* However few the places are, one host cannot take them all. */
    const bool has_room =
        host->admitted < MOST_ADMITTED_PER_HOST && 2 * host->admitted < admission->places;
    set_ready(admission, host, has_room && !list_is_empty(&host->waiting));
}

bool admission_join(struct admission *admission, struct ticket *ticket, const char *host_name)
{
    struct host *host = find_or_add_host(admission, host_name);
    if (!host)
        return false;
    *ticket = (struct ticket){.host = host};
    list_append(&host->waiting, &ticket->link);
    update_ready(admission, host);
    return true;
}

bool admission_has_next(const struct admission *admission)
{
    return !list_is_empty(&admission->ready) && admission->admitted < admission->places;
}

struct ticket *admission_next(struct admission *admission)
{
    if (!admission_has_next(admission))
        return NULL;
    struct host *host = CONTAINER_OF(admission->ready.next, struct host, ready_link);
    struct ticket *ticket = CONTAINER_OF(host->waiting.next, struct ticket, link);
    list_remove(&ticket->link);
    ticket->is_admitted = true;
    host->admitted++;
    admission->admitted++;
    /* The host has had its turn, so it goes behind the other ready hosts. */
    set_ready(admission, host, false);
    update_ready(admission, host);
    return ticket;
}

void admission_leave(struct admission *admission, struct ticket *ticket)
{
    struct host *host = ticket->host;
    if (ticket->is_admitted) {
        host->admitted--;
        admission->admitted--;
    } else {
        list_remove(&ticket->link);
    }
    update_ready(admission, host);
    if (host->admitted == 0 && list_is_empty(&host->waiting)) {
        *slot_of(admission, host->name) = host->next_in_bucket;
        free(host);
    }
}
