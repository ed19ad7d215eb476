#include "scheduler/base/loans.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 16,
    LARGEST_KEPT_CAPACITY = 4096,
};

bool loans_grow(struct loans *loans)
{
    const size_t capacity = loans->capacity ? loans->capacity * 2 : FIRST_CAPACITY;
    struct floop_counted **items = realloc(loans->items, capacity * sizeof(void *));
    if (!items)
        return false;
    loans->items = items;
    loans->capacity = capacity;
    return true;
}

void loans_release_since(struct loans *loans, size_t mark)
{
    /* A release function may borrow in its turn, so the count is read anew each time. */
    while (loans->count > mark)
        counted_release(loans->items[--loans->count]);
    if (loans->marked > mark)
        loans->marked = mark;
    if (loans->count == 0 && loans->capacity > LARGEST_KEPT_CAPACITY)
        loans_free(loans);
}

void loans_free(struct loans *loans)
{
    free(loans->items);
    *loans = (struct loans){0};
}

void loans_withdraw(struct loans *loans, size_t index)
{
    loans->items[index] = NULL;
    if (index < loans->first_gap)
        loans->first_gap = index;
    while (loans->count > loans->marked && !loans->items[loans->count - 1])
        loans->count--;
}

size_t loans_fill_gap(struct loans *loans)
{
    const size_t newest = loans->count - 1;
    for (; loans->first_gap < newest; loans->first_gap++) {
        if (!loans->items[loans->first_gap]) {
            loans->items[loans->first_gap] = loans->items[--loans->count];
            return loans->first_gap;
        }
    }
    return newest;
}
