/* Sparks from explosions. They hurt nothing. */
#ifndef GAME_SPARKS_H
#define GAME_SPARKS_H

#include "body.h"

enum {
    MAX_SPARKS = 192,
};

struct spark {
    struct body body;
    float life; /* seconds; 0 once it is out */
};

/* A ring: a new spark takes the place of the oldest. */
struct sparks {
    struct spark all[MAX_SPARKS];
    int next;
    unsigned seed;
};

void sparks_burst(struct sparks *sparks, const struct body *from, int count);
void sparks_step(struct sparks *sparks);

#endif
