/* Plays scenes again and again, each time on a new loop and with a hardship at a later point, and
 * checks what must hold whatever fails. */
#ifndef STRESS_ATTEMPT_H
#define STRESS_ATTEMPT_H

#include "tour.h"

struct hardship {
    const char *name;
    long each_in_turn; /* Later points are only sampled. */
    /* Has the hardship come at its `nth` chance, and returns what floop_create does. */
    floop *(*begin)(long nth, const floop_options *options);
    /* Returns whether it has come, if it can tell. */
    bool (*end)(void);
    bool (*explains)(int code, const char *message);
    /* Makes further checks once the loop is gone. It may be NULL. */
    void (*check)(const char *directory, int errors);
};

/* Returns how many attempts have met the hardship. */
int sweep(const struct scene *scenes, const struct hardship *hardship);

/* The scene, the hardship and the point of the latest attempt. */
const char *attempt_name(void);

#endif
