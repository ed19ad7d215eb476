#include "scheduler/queues/leftovers.h"

#include <stdlib.h>

#include "scheduler/core/guard.h"
#include "scheduler/platform/process.h"

enum {
    /* A program that drops objects faster than chores release them pays at once from here on. */
    MOST_PILES = 8
};

/* What one release has left over. */
struct pile {
    struct chore chore;
    struct list link; /* in the loop's piles */
    struct loans references;
};

static _Thread_local floop *taker;

void leftovers_begin_taking(floop *loop)
{
    taker = loop;
}

void leftovers_stop_taking(void)
{
    taker = NULL;
}

floop *leftovers_taker(void)
{
    /* A forked child will never run its parent's loop. */
    if (taker && taker->leftovers.process != process_id())
        taker = NULL;
    return taker && guard_settle(taker, __func__) == 0 ? taker : NULL;
}

void leftovers_init(floop *loop)
{
    list_init(&loop->leftovers.piles);
    loop->leftovers.process = process_id();
}

/* The dead come back to life, since callbacks will run before their turn, and may find them. With
 * no memory, the rest stay in the graveyard. */
static void revive(struct graveyard *graveyard, struct loans *references)
{
    const size_t first = references->count;
    while (graveyard->first && loans_reserve(references)) {
        struct floop_counted *dead = graveyard->first;
        graveyard->first = dead->next_dead;
        dead->references = 1;
        dead->programs_own = 0;
        loans_add(references, dead);
    }
    /* Loans end from the last, and the dead are disposed of from the first. */
    for (size_t low = first, high = references->count; low + 1 < high; low++, high--) {
        struct floop_counted *swapped = references->items[low];
        references->items[low] = references->items[high - 1];
        references->items[high - 1] = swapped;
    }
}

static void release_some(floop *loop, struct loans *references)
{
    struct graveyard graveyard = {.loop = loop};
    while (graveyard.first || references->count > 0) {
        /* A list may have held another loop's objects, which must not outlast that loop. */
        if (graveyard_is_spent(&graveyard) && (graveyard.loop == loop || !graveyard.first)) {
            revive(&graveyard, references);
            if (!graveyard.first)
                return;
        }
        if (graveyard.first) {
            graveyard_dispose_first(&graveyard);
        } else {
            counted_drop(references->items[--references->count], &graveyard);
            graveyard.cost++;
        }
    }
}

static bool step_through_pile(floop *loop, struct chore *chore)
{
    struct pile *pile = CONTAINER_OF(chore, struct pile, chore);
    release_some(loop, &pile->references);
    if (pile->references.count > 0)
        return true;
    list_remove(&pile->link);
    loop->leftovers.count--;
    free_large(pile->references.items, pile->references.capacity * sizeof(void *));
    free(pile);
    return false;
}

/* Returns an empty pile, or NULL if the caller must release everything itself. */
static struct loans *add_pile(void)
{
    floop *loop = taker && taker->leftovers.count < MOST_PILES ? leftovers_taker() : NULL;
    struct pile *pile = loop ? malloc(sizeof *pile) : NULL;
    if (!pile)
        return NULL;
    *pile = (struct pile){.chore.step = step_through_pile};
    list_append(&loop->leftovers.piles, &pile->link);
    loop->leftovers.count++;
    chores_add(loop, &pile->chore);
    return &pile->references;
}

void graveyard_leave_over(struct graveyard *graveyard)
{
    /* The objects of another loop may not outlast that one. */
    struct loans *pile = !graveyard->loop || graveyard->loop == taker ? add_pile() : NULL;
    if (pile)
        revive(graveyard, pile);
}

void loans_leave_over(const floop *loop, struct loans *loans, size_t mark)
{
    struct loans *pile = loop == taker ? add_pile() : NULL;
    if (pile)
        loans_move_since(loans, mark, pile);
}

void leftovers_release_now(floop *loop)
{
    guard_begin_hook(loop);
    LIST_FOR_EACH (link, &loop->leftovers.piles) {
        struct loans *references = &CONTAINER_OF(link, struct pile, link)->references;
        while (references->count > 0)
            release_some(loop, references);
    }
    guard_end_hook(loop);
}
