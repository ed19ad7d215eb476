/* Reference counts whose release never recurses, however long a chain of owners is. */
#ifndef SCHEDULER_BASE_COUNTED_H
#define SCHEDULER_BASE_COUNTED_H

#include <stdbool.h>
#include <stddef.h>

#include <frameloop/base.h>

#include "scheduler/base/hints.h"

struct floop_counted;

/* Objects that have lost their last reference and wait to be disposed of. */
struct graveyard {
    struct floop_counted *first;
    /* The loop that they belong to, if it is known. Their release functions run as its hooks. */
    floop *loop;
    size_t cost; /* the work that has been done on them, in units of one small object */
};

enum {
    MOST_COST_IN_A_STEP = 4096,
    /* An object that holds more than this many others lets go of them in batches. */
    MOST_DROPPED_AT_ONCE = 256
};

/* Frees `object`. It lets go of what it holds with counted_drop. */
typedef void dispose_fn(struct floop_counted *object, struct graveyard *graveyard);

struct floop_counted {
    size_t references; /* It is 0 in a graveyard, and for a new result that nobody has taken yet. */
    union {
        size_t programs_own; /* how many of the references the program may release */
        struct floop_counted *next_dead;
    };
    dispose_fn *dispose;
};

/* counted_retain, counted_drop and counted_release all ignore NULL. */
static inline void counted_retain(struct floop_counted *object)
{
    if (object)
        object->references++;
}

/* Returns whether that was the last reference. */
static inline bool counted_let_go(struct floop_counted *object)
{
    if (object->references > 1) {
        object->references--;
        return false;
    }
    object->references = 0;
    return true;
}

/* An object's `dispose` may call this on it, to be called again for its next batch. */
static inline void graveyard_add(struct graveyard *graveyard, struct floop_counted *dead)
{
    dead->next_dead = graveyard->first;
    graveyard->first = dead;
}

static inline void counted_drop(struct floop_counted *object, struct graveyard *graveyard)
{
    if (object && counted_let_go(object))
        graveyard_add(graveyard, object);
}

/* For the `dispose` of an object that holds `count` others in an array. It is to drop those from
 * the returned index on. Unless that is 0, it will be called again for the rest. */
static inline size_t graveyard_begin_batch(struct graveyard *graveyard,
                                           struct floop_counted *holder, size_t count)
{
    const size_t batch = count < MOST_DROPPED_AT_ONCE ? count : MOST_DROPPED_AT_ONCE;
    graveyard->cost += batch;
    if (batch < count)
        graveyard_add(graveyard, holder);
    return count - batch;
}

static inline void graveyard_dispose_first(struct graveyard *graveyard)
{
    struct floop_counted *dead = graveyard->first;
    graveyard->first = dead->next_dead;
    graveyard->cost++;
    dead->dispose(dead, graveyard);
}

static inline bool graveyard_is_spent(const struct graveyard *graveyard)
{
    return graveyard->cost > MOST_COST_IN_A_STEP;
}

/* Leaves the dead to later steps of the loop that this thread is using, if it can. This is
 * defined in queues/leftovers.c. */
void graveyard_leave_over(struct graveyard *graveyard);

static inline void graveyard_empty(struct graveyard *graveyard)
{
    while (graveyard->first) {
        if (UNLIKELY(graveyard_is_spent(graveyard)))
            graveyard_leave_over(graveyard);
        if (graveyard->first)
            graveyard_dispose_first(graveyard);
    }
}

/* As counted_drop and then graveyard_empty, for a graveyard that is empty. */
static inline void counted_release_into(struct floop_counted *object, struct graveyard *graveyard)
{
    if (!object || !counted_let_go(object))
        return;
    object->dispose(object, graveyard);
    graveyard_empty(graveyard);
}

static inline void counted_release(struct floop_counted *object)
{
    if (!object || !counted_let_go(object))
        return;
    struct graveyard graveyard = {0};
    object->dispose(object, &graveyard);
    graveyard_empty(&graveyard);
}

#endif
