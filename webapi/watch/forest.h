/* A loop's watched trees. Their work is done on the thread pool, in short rounds, one at a time.
 * The loop's thread only hands over requests before a round, and takes the answers after it. */
#ifndef WEBAPI_WATCH_FOREST_H
#define WEBAPI_WATCH_FOREST_H

#include "webapi/watch/tree.h"

/* A tree, as the loop's thread knows it. */
struct plot;

struct tree_answer {
    bool is_ready; /* The first scan is done. */
    bool has_lost;
    int failure;
    nanos due_time;       /* when to call plot_ask */
    struct list *reports; /* The function takes these off the list. */
};

/* It runs inside a poll, so it only records. */
typedef void tree_answer_fn(void *data, const struct tree_answer *answer);

/* Starts a tree. Returns 0 or an error code. */
int plot_open(floop *loop, const struct tree_settings *settings, tree_answer_fn *fn, void *data,
              struct plot **opened);

/* Asks for a batch of the changes that are due. Until then they wait in the tree, where repeats are
 * merged, so a slow listener costs no memory. */
void plot_ask(struct plot *plot);

/* Has the tree freed. Its function is not called again. */
void plot_close(struct plot *plot);

#endif
