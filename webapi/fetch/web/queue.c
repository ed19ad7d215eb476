#include "webapi/fetch/web/queue.h"

#include <stdlib.h>

#include "webapi/fetch/exchange.h"

/* A queue lasts while it has entries. */
struct queue {
    struct list link;
    floop *loop;
    floop_id input;
    size_t entries;
    struct list with_news;
    struct admission admission;
    bool has_free_place; /* The next turn fills it, so that destroying the loop starts nothing. */
};

static struct list queues = {&queues, &queues};

static bool has_news(const struct queue *queue)
{
    /* An input is asked at the start of a frame too. */
    return (queue->has_free_place || !list_is_empty(&queue->with_news)) &&
           floop_current_phase(queue->loop) != FLOOP_PHASE_FRAME;
}

static double gather(floop *loop, void *queue)
{
    (void)loop;
    return has_news(queue) ? 0 : -1;
}

static void admit(struct queue *queue)
{
    queue->has_free_place = false;
    for (struct ticket *ticket; (ticket = admission_next(&queue->admission));) {
        struct entry *entry = CONTAINER_OF(ticket, struct entry, ticket);
        entry->start(entry);
    }
}

static bool deliver(floop *loop, void *self)
{
    (void)loop;
    struct queue *queue = self;
    if (!has_news(queue))
        return false;
    admit(queue);
    if (list_is_empty(&queue->with_news))
        return false;
    struct entry *entry = CONTAINER_OF(list_pop(&queue->with_news), struct entry, news_link);
    entry->deliver(entry);
    return true;
}

static struct queue *queue_of(floop *loop)
{
    LIST_FOR_EACH (link, &queues) {
        if (CONTAINER_OF(link, struct queue, link)->loop == loop)
            return CONTAINER_OF(link, struct queue, link);
    }
    struct queue *queue = calloc(1, sizeof *queue);
    if (!queue) {
        fail_no_memory();
        return NULL;
    }
    queue->input = floop_add_input(
        loop, &(floop_input){.name = "fetch", .gather = gather, .deliver = deliver, .self = queue});
    if (!queue->input) {
        free(queue);
        return NULL;
    }
    queue->loop = loop;
    list_init(&queue->with_news);
    admission_init(&queue->admission);
    queue->admission.places = MOST_PLACES;
    list_append(&queues, &queue->link);
    return queue;
}

static void free_if_empty(struct queue *queue)
{
    if (queue->entries > 0)
        return;
    floop_cancel(queue->loop, queue->input);
    list_remove(&queue->link);
    free(queue);
}

int queue_join(struct entry *entry, floop *loop, const char *host)
{
    struct queue *queue = queue_of(loop);
    if (!queue)
        return floop_last_error();
    if (queue->entries == MOST_EXCHANGES)
        return fail_as_too_many();
    if (!admission_join(&queue->admission, &entry->ticket, host)) {
        free_if_empty(queue);
        return fail_no_memory();
    }
    entry->queue = queue;
    list_init(&entry->news_link);
    queue->entries++;
    admit(queue);
    return 0;
}

void queue_note_news(struct entry *entry)
{
    list_append(&entry->queue->with_news, &entry->news_link);
    floop_check(entry->queue->loop, "fetch"); /* This wakes the loop, or its host. */
}

void queue_give_up_place(struct entry *entry)
{
    if (!entry->ticket.host)
        return;
    admission_leave(&entry->queue->admission, &entry->ticket);
    entry->ticket.host = NULL;
    entry->queue->has_free_place = true;
}

void queue_leave(struct entry *entry)
{
    struct queue *queue = entry->queue;
    if (!queue)
        return;
    list_remove(&entry->news_link);
    queue_give_up_place(entry);
    entry->queue = NULL;
    queue->entries--;
    free_if_empty(queue);
}
