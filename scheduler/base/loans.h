/* What running code has borrowed: a stack of references, released back to a mark. */
#ifndef SCHEDULER_BASE_LOANS_H
#define SCHEDULER_BASE_LOANS_H

#include <stdbool.h>

#include "scheduler/base/checks.h"
#include "scheduler/base/counted.h"
#include "scheduler/base/hints.h"

struct loans {
    struct floop_counted **items; /* An item is NULL if its loan has ended early. */
    size_t count;
    size_t capacity;
    size_t first_gap; /* No item below this index is NULL. */
    size_t marked;    /* the program's latest mark; loans_withdraw keeps the count at or above it */
};

bool loans_grow(struct loans *loans);
void loans_release_since(const floop *loop, struct loans *loans, size_t mark);
void loans_free(struct loans *loans);

/* For the checked mode: tells the ledger that the loans from `mark` on are about to end. */
void loans_note_end(const struct loans *loans, size_t mark);

/* Moves the loans from `mark` on into `to`, which must be empty. With no memory it moves none. */
void loans_move_since(struct loans *loans, size_t mark, struct loans *to);

/* As graveyard_leave_over, for the loans from `mark` on. Only their own loop takes them. */
void loans_leave_over(const floop *loop, struct loans *loans, size_t mark);

/* Ends one loan early, and hands its reference to the caller. */
void loans_withdraw(struct loans *loans, size_t index);

/* Moves the newest loan into a gap that loans_withdraw has left, if there is one, and returns the
 * loan's index. */
size_t loans_fill_gap(struct loans *loans);

/* Returns the count as a mark. It stays valid even if a loan below it ends early. */
static inline size_t loans_mark(struct loans *loans)
{
    loans->marked = loans->count;
    return loans->marked;
}

/* Makes room for one loans_add. */
static inline bool loans_reserve(struct loans *loans)
{
    return LIKELY(loans->count < loans->capacity) || loans_grow(loans);
}

/* Takes over one reference to `object`. */
static inline void loans_add(struct loans *loans, struct floop_counted *object)
{
    loans->items[loans->count++] = object;
}

/* loans_add for an object that the program is given. */
static inline void loans_lend(struct loans *loans, struct floop_counted *object)
{
    loans_add(loans, object);
    if (checks_are_on())
        ledger_begin_loan(object);
}

#endif
