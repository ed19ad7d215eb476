/* A heap is a tree with the oldest task on top. A record's `next` and `prev` are its children, and
 * its `sequence` is its parent, so a move needs no memory. Melding goes down a random path, which
 * is short whatever the tree's shape. */
#include "scheduler/queues/moved_tasks.h"

static struct record *record_at(const floop *loop, slot_number slot)
{
    return slab_at(&loop->slab, slot).record;
}

static struct link *random_child(floop *loop, struct record *record)
{
    uint64_t *random = &loop->moved_tasks.random;
    *random = *random * UINT64_C(6364136223846793005) + 1;
    return *random >> 63 ? &record->next : &record->prev;
}

/* Makes one tree of two, either of which may be 0, and returns its root. */
static slot_number meld(floop *loop, slot_number parent, slot_number one, slot_number other)
{
    struct link root;
    struct link *at = &root;
    while (one && other) {
        const bool is_older = record_at(loop, one)->age < record_at(loop, other)->age;
        const slot_number top = is_older ? one : other;
        struct record *record = record_at(loop, top);
        other = is_older ? other : one;
        link_set(at, top);
        record->sequence = parent;
        parent = top;
        at = random_child(loop, record);
        one = link_get(at);
    }
    const slot_number rest = one ? one : other;
    link_set(at, rest);
    if (rest)
        record_at(loop, rest)->sequence = parent;
    return link_get(&root);
}

static void heap_add(floop *loop, struct task_heap *heap, struct callback task)
{
    link_set(&task.record->next, 0);
    link_set(&task.record->prev, 0);
    /* One signal's tasks come in order of age. They form a chain, which takes no melding. */
    struct record *latest = heap->latest ? record_at(loop, heap->latest) : NULL;
    if (latest && latest->age < task.record->age && !link_get(&latest->next)) {
        link_set(&latest->next, task.slot);
        task.record->sequence = heap->latest;
    } else {
        heap->root = meld(loop, 0, heap->root, task.slot);
    }
    heap->latest = task.slot;
}

static void heap_remove(floop *loop, struct task_heap *heap, struct callback task)
{
    const struct record *record = task.record;
    const slot_number rest =
        meld(loop, record->sequence, link_get(&record->next), link_get(&record->prev));
    heap->latest = 0;
    if (heap->root == task.slot) {
        heap->root = rest;
        return;
    }
    struct record *parent = record_at(loop, record->sequence);
    link_set(link_get(&parent->next) == task.slot ? &parent->next : &parent->prev, rest);
}

void moved_tasks_add(floop *loop, enum place place, struct callback task)
{
    struct queues *queues = &loop->queues;
    if (queue_is_empty(queues, place) || queues->at[place].tail.record->age < task.record->age) {
        queue_link(queues, place, task);
        return;
    }
    struct task_heap *heap = &loop->moved_tasks.heaps[place];
    task.record->extras->moved_to = (uint8_t)(place + 1);
    const struct record *head = queues->at[place].head.record;
    if (head->has_extras && head->extras->moved_to) {
        if (head->age < task.record->age) {
            heap_add(loop, heap, task);
            return;
        }
        heap_add(loop, heap, queue_pop(queues, &loop->slab, place));
    }
    queue_prepend(queues, place, task);
}

/* The moved task at the head of the queue has gone, so the next one takes its position. */
static void promote(floop *loop, enum place place)
{
    struct task_heap *heap = &loop->moved_tasks.heaps[place];
    if (!heap->root)
        return;
    const struct callback oldest = slab_at(&loop->slab, heap->root);
    heap_remove(loop, heap, oldest);
    queue_prepend(&loop->queues, place, oldest);
}

void moved_tasks_withdraw(floop *loop, struct callback task)
{
    const enum place place = task.record->extras->moved_to - 1;
    task.record->extras->moved_to = 0;
    if (task.record->place == PLACE_NONE) {
        heap_remove(loop, &loop->moved_tasks.heaps[place], task);
    } else {
        queue_remove(&loop->queues, &loop->slab, task);
        promote(loop, place);
    }
}

struct callback moved_tasks_choose(floop *loop, struct callback task)
{
    const enum place place = task.record->extras->moved_to - 1;
    if (queue_has_older(&loop->queues, place, task.record->age)) {
        const struct callback older = queue_pop(&loop->queues, &loop->slab, place);
        queue_prepend(&loop->queues, place, task);
        return older;
    }
    task.record->extras->moved_to = 0;
    promote(loop, place);
    return task;
}
