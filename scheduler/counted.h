/* Reference counts whose release never recurses, however long a chain of owners is. */
#ifndef SCHEDULER_COUNTED_H
#define SCHEDULER_COUNTED_H

#include <stddef.h>

struct floop_counted;

/* Objects that have lost their last reference and wait to be disposed of. */
struct graveyard {
    struct floop_counted *first;
    unsigned *hooks; /* the count of hooks in progress of the loop that they belong to, if known */
};

/* Frees `object`. It lets go of what it holds with counted_drop. */
typedef void dispose_fn(struct floop_counted *object, struct graveyard *graveyard);

struct floop_counted {
    size_t references; /* 0 in a graveyard, and for a new result that nobody has taken yet */
    struct floop_counted *next_dead;
    dispose_fn *dispose;
};

/* Every call here ignores NULL. */
static inline void counted_retain(struct floop_counted *object)
{
    if (object)
        object->references++;
}

static inline void counted_drop(struct floop_counted *object, struct graveyard *graveyard)
{
    if (!object)
        return;
    if (object->references > 1) {
        object->references--;
        return;
    }
    object->references = 0;
    object->next_dead = graveyard->first;
    graveyard->first = object;
}

static inline void graveyard_empty(struct graveyard *graveyard)
{
    while (graveyard->first) {
        struct floop_counted *dead = graveyard->first;
        graveyard->first = dead->next_dead;
        dead->dispose(dead, graveyard);
    }
}

static inline void counted_release(struct floop_counted *object)
{
    struct graveyard graveyard = {0};
    counted_drop(object, &graveyard);
    graveyard_empty(&graveyard);
}

#endif
