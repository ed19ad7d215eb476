/* The bytes that a stream has had no room to send yet. */
#ifndef WEBAPI_STREAM_UNSENT_H
#define WEBAPI_STREAM_UNSENT_H

#include "scheduler/base/counted.h"
#include "scheduler/base/list.h"

/* They are kept in blocks, so that no step has to move, send or free them all at once. */
enum {
    LARGEST_BLOCK = 256 << 10
};

struct unsent {
    struct list blocks;
    size_t size;
};

void unsent_init(struct unsent *unsent);

/* Adds a copy of all the bytes. With no memory it adds none, and returns false. */
bool unsent_add(struct unsent *unsent, const char *bytes, size_t size);

/* The same, but the bytes stay where they are, and `owner` is held. It may be NULL. */
bool unsent_share(struct unsent *unsent, const char *bytes, size_t size,
                  struct floop_counted *owner);

/* Adds all of `from`, and leaves that empty. */
void unsent_move(struct unsent *unsent, struct unsent *from);

/* The oldest bytes, which are `size` of them and at most LARGEST_BLOCK. There must be some. */
const char *unsent_first(const struct unsent *unsent, size_t *size);

/* Removes the first `count` of what unsent_first gave. If they were the last that an owner kept
 * alive, this returns the reference to it, and otherwise NULL. */
struct floop_counted *unsent_remove(struct unsent *unsent, size_t count);

/* This may run release functions, as hooks of `loop`. They must be unable to add bytes. */
void unsent_drop(struct unsent *unsent, floop *loop);

#endif
