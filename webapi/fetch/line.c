#include "line.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* So that a burst does not use up the descriptors. */
enum {
    MOST_ADMITTED = 256,
    MOST_ADMITTED_PER_HOST = 32,
};

struct host {
    TAILQ_HEAD(, ticket) waiting;
    size_t admitted;
    bool is_ready;
    TAILQ_ENTRY(host) link;
    char name[];
};

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

void line_init(struct line *line)
{
    *line = (struct line){0};
    TAILQ_INIT(&line->ready);
}

static struct host *host_named(struct line *line, const char *name)
{
    char *const *known = tfind(name, &line->hosts, compare_names);
    if (known)
        return (void *)(*known - offsetof(struct host, name));
    const size_t size = strlen(name) + 1;
    struct host *host = calloc(1, sizeof *host + size);
    if (!host || !tsearch(memcpy(host->name, name, size), &line->hosts, compare_names)) {
        free(host);
        return NULL;
    }
    TAILQ_INIT(&host->waiting);
    return host;
}

static void set_ready(struct line *line, struct host *host, bool is_ready)
{
    if (is_ready && !host->is_ready)
        TAILQ_INSERT_TAIL(&line->ready, host, link);
    else if (!is_ready && host->is_ready)
        TAILQ_REMOVE(&line->ready, host, link);
    host->is_ready = is_ready;
}

static void review(struct line *line, struct host *host)
{
    set_ready(line, host, !TAILQ_EMPTY(&host->waiting) && host->admitted < MOST_ADMITTED_PER_HOST);
}

bool line_join(struct line *line, struct ticket *ticket, const char *host_name)
{
    struct host *host = host_named(line, host_name);
    if (!host)
        return false;
    *ticket = (struct ticket){.host = host};
    TAILQ_INSERT_TAIL(&host->waiting, ticket, link);
    review(line, host);
    return true;
}

struct ticket *line_admit(struct line *line)
{
    struct host *host = TAILQ_FIRST(&line->ready);
    if (!host || line->admitted == MOST_ADMITTED)
        return NULL;
    struct ticket *ticket = TAILQ_FIRST(&host->waiting);
    TAILQ_REMOVE(&host->waiting, ticket, link);
    ticket->is_admitted = true;
    host->admitted++;
    line->admitted++;
    set_ready(line, host, false); /* to the back */
    review(line, host);
    return ticket;
}

void line_leave(struct line *line, struct ticket *ticket)
{
    struct host *host = ticket->host;
    if (ticket->is_admitted) {
        host->admitted--;
        line->admitted--;
    } else {
        TAILQ_REMOVE(&host->waiting, ticket, link);
    }
    review(line, host);
    if (host->admitted == 0 && TAILQ_EMPTY(&host->waiting)) {
        tdelete(host->name, &line->hosts, compare_names);
        free(host);
    }
}
