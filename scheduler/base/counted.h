/* Reference counts whose release never recurses, however long a chain of owners is. */
#ifndef SCHEDULER_BASE_COUNTED_H
#define SCHEDULER_BASE_COUNTED_H

#include <stdbool.h>
#include <stddef.h>

#include <frameloop/base.h>

struct floop_counted;

/* Objects that have lost their last reference and wait to be disposed of. */
struct graveyard {
    struct floop_counted *first;
    /* The loop that they belong to, if it is known. Their release functions run as its hooks. */
    floop *loop;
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

static inline void counted_drop(struct floop_counted *object, struct graveyard *graveyard)
{
    if (!object || !counted_let_go(object))
        return;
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
    if (!object || !counted_let_go(object))
        return;
    struct graveyard graveyard = {0};
    object->dispose(object, &graveyard);
    graveyard_empty(&graveyard);
}

#endif
