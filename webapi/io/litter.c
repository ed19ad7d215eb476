#include "webapi/io/litter.h"

#include <stdlib.h>

#include "scheduler/seams/chores.h"

enum {
    BYTES_IN_A_STEP = 1 << 20,
    ITEM_OVERHEAD = 1 << 10 /* what any item counts for, beside its bytes */
};

struct litter {
    struct chore chore;
    struct list items;
    litter_fn *free_item;
};

/* Returns true if items are left. */
static bool free_some(floop *loop, struct list *items, litter_fn *free_item)
{
    for (size_t freed = 0; freed < BYTES_IN_A_STEP && !list_is_empty(items);)
        freed += ITEM_OVERHEAD + free_item(loop, list_pop(items));
    return !list_is_empty(items);
}

static bool take_step(floop *loop, struct chore *chore)
{
    struct litter *litter = CONTAINER_OF(chore, struct litter, chore);
    if (free_some(loop, &litter->items, litter->free_item))
        return true;
    free(litter);
    return false;
}

void litter_clear(floop *loop, struct list *items, litter_fn *free_item)
{
    while (free_some(loop, items, free_item)) {
        struct litter *litter = malloc(sizeof *litter);
        if (!litter)
            continue;
        *litter = (struct litter){.chore.step = take_step, .free_item = free_item};
        /* The new head joins the ring, and the old one leaves it. */
        list_append(items, &litter->items);
        list_remove(items);
        chores_add(loop, &litter->chore);
    }
}
