/* The memory of promises: an arena for each form, or in the checked mode the ledger. */
#ifndef WEBAPI_PROMISE_PROMISE_STORE_H
#define WEBAPI_PROMISE_PROMISE_STORE_H

#include "webapi/promise/promise.h"

enum promise_form {
    BARE,
    FULL
};

void promise_store_init(floop *loop);

/* Returns memory for a promise, or fails naming `call`. `borrower` is NULL unless it is to be
 * lent, and then has room for it. */
floop_promise *promise_store_take(floop *loop, enum promise_form form, struct loans *borrower,
                                  const char *call);

/* The loop must still exist. Returns true if that has emptied a block of the arena. */
bool promise_store_give(floop_promise *promise);

/* The same once the loop is destroyed, from any thread. */
void promise_store_give_orphan(floop_promise *promise);

/* Visits the promises that are left, as arena_free does. */
void promise_store_free(floop *loop, void (*visit)(void *promise));

#endif
