/* The patterns for entries that a watched tree leaves out. */
#ifndef WEBAPI_WATCH_SKIP_H
#define WEBAPI_WATCH_SKIP_H

#include "webapi/watch/node.h"

/* Returns 0, or fails naming `call` and the pattern. `patterns` may be NULL. */
int skip_check(const char *const *patterns, const char *call);

/* Copies the patterns into one block, for the caller to free: each with its NUL, and then an empty
 * one. Returns NULL with no memory. */
char *skip_pack(const char *const *patterns);

bool skip_matches(const char *packed, const struct node *parent, const char *name);

#endif
