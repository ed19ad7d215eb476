/* Who may use a connection next. libcurl has such limits too, but it keeps one queue for all hosts,
 * in which a silent host holds up the others. */
#ifndef FETCH_LINE_H
#define FETCH_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

struct host;

struct ticket {
    struct host *host;
    bool is_admitted;
    TAILQ_ENTRY(ticket) link;
};

struct line {
    void *hosts;              /* those with a ticket, as a tsearch tree */
    TAILQ_HEAD(, host) ready; /* those with room for a ticket that waits; they take turns */
    size_t admitted;
};

void line_init(struct line *line);

/* Returns false with no memory. */
bool line_join(struct line *line, struct ticket *ticket, const char *host_name);

/* Admits the next ticket for which there is room, and returns it; or returns NULL. */
struct ticket *line_admit(struct line *line);

void line_leave(struct line *line, struct ticket *ticket);

#endif
