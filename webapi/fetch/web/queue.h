/* A loop's fetches in a page: which of them the browser has, and which have news for the poll
 * phase. A browser fails requests when it has a few thousand, so the rest wait here. */
#ifndef WEBAPI_FETCH_WEB_QUEUE_H
#define WEBAPI_FETCH_WEB_QUEUE_H

#include <frameloop/base.h>

#include "webapi/fetch/admission.h"

struct queue;

struct entry {
    struct ticket ticket;
    void (*start)(struct entry *entry);
    void (*deliver)(struct entry *entry);
    struct queue *queue; /* This is NULL unless it has joined. */
    struct list news_link;
};

/* Has `start` called as soon as there is room for another fetch from `host`. Returns 0, or sets
 * the last error. */
int queue_join(struct entry *entry, floop *loop, const char *host);

/* Has `deliver` called in the next poll phase. */
void queue_note_news(struct entry *entry);

/* Both do nothing to an entry that has left. */
void queue_give_up_place(struct entry *entry);
void queue_leave(struct entry *entry);

#endif
