#include "scheduler/base/loans.h"

#include <stdlib.h>
#include <string.h>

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

static NEVER_INLINE void release_the_rest(const floop *loop, struct loans *loans, size_t mark)
{
    /* A release function may borrow in its turn, so the count is read anew each time. */
    for (size_t cost = 0; loans->count > mark;) {
        struct graveyard graveyard = {.cost = cost + 1};
        counted_release_into(loans->items[--loans->count], &graveyard);
        cost = graveyard.cost;
        if (UNLIKELY(graveyard_is_spent(&graveyard)) && loans->count > mark)
            loans_leave_over(loop, loans, mark);
    }
}

COLD void loans_note_end(const struct loans *loans, size_t mark)
{
    for (size_t i = mark; i < loans->count; i++)
        ledger_end_loan(loans->items[i]);
}

INLINE_ACROSS_FILES void loans_release_since(const floop *loop, struct loans *loans, size_t mark)
{
    if (checks_are_on())
        loans_note_end(loans, mark);
    /* Most callbacks borrow a few objects that others hold too. */
    size_t count = loans->count;
    if (LIKELY(count - mark <= MOST_DROPPED_AT_ONCE)) {
        struct floop_counted *const *items = loans->items;
        for (; count > mark && items[count - 1] && items[count - 1]->references > 1; count--)
            items[count - 1]->references--;
        loans->count = count;
    }
    if (count > mark)
        release_the_rest(loop, loans, mark);
    if (UNLIKELY(loans->marked > mark))
        loans->marked = mark;
    if (UNLIKELY(loans->capacity > LARGEST_KEPT_CAPACITY) && loans->count == 0)
        loans_free(loans);
}

static bool copy_into(struct loans *to, struct floop_counted *const *items, size_t count)
{
    /* One more, since floop_await reserves a loan before it suspends. */
    struct floop_counted **copy = malloc((count + 1) * sizeof(void *));
    if (!copy)
        return false;
    memcpy(copy, items, count * sizeof(void *));
    to->items = copy;
    to->count = count;
    to->capacity = count + 1;
    return true;
}

void loans_move_since(struct loans *loans, size_t mark, struct loans *to)
{
    /* The larger part keeps the array. */
    const struct loans whole = *loans;
    if (whole.count - mark <= mark) {
        if (copy_into(to, whole.items + mark, whole.count - mark))
            loans->count = mark;
    } else if (copy_into(loans, whole.items, mark)) {
        memset(whole.items, 0, mark * sizeof(void *));
        *to = whole;
    }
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
