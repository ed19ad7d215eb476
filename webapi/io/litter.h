/* Freeing a queue that may be too long to free in one step. */
#ifndef WEBAPI_IO_LITTER_H
#define WEBAPI_IO_LITTER_H

#include <frameloop/base.h>

#include "scheduler/base/list.h"

/* Frees an item that is in no list, and returns how many bytes that gave back. */
typedef size_t litter_fn(floop *loop, struct list *item);

/* Empties `items`. A short list is freed at once, and the rest of a long one in later turns. */
void litter_clear(floop *loop, struct list *items, litter_fn *free_item);

#endif
