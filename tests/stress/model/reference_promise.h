/* The reference's promises, after ECMAScript's abstract operations. */
#ifndef MODEL_REFERENCE_PROMISE_H
#define MODEL_REFERENCE_PROMISE_H

#include "reference.h"

/* What a promise is resolved with. */
struct resolution {
    struct value value;
    struct promise *follows;
};

struct reaction;
typedef void reaction_fn(const struct reaction *reaction, struct value outcome);

struct reaction {
    reaction_fn *fn;
    struct promise *derived;
    void *state;
    struct value saved;
    struct promise *source;
    struct context context;
    struct reaction *next;
};

struct promise {
    bool resolved, settled, handled;
    struct value outcome;
    struct reaction *reactions;
};

/* PerformPromiseThen. */
void react(struct promise *promise, struct reaction reaction);

/* A promise's resolve function, and PromiseResolve. */
void resolve(struct promise *promise, struct resolution resolution);
struct promise *resolved(struct resolution resolution);

struct promise *combine_promises(enum op_kind kind, struct promise *const *members, int count);

#endif
