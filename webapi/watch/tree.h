/* A watched tree: a picture of what is on the disk, and of what the program has been told.
 *
 * News never says what has happened, only where to look. A visit brings a node up to date with the
 * disk, and a report tells how it then differs from what the program believes. So the first scan,
 * a moved directory and lost news all take the same course.
 *
 * All but tree_init may block, and are for the thread that has the notifier. */
#ifndef WEBAPI_WATCH_TREE_H
#define WEBAPI_WATCH_TREE_H

#include <frameloop/file_watch.h>

#include "webapi/watch/node.h"
#include "webapi/watch/route.h"

/* What the trees of one loop share. */
struct ground {
    struct notifier *notifier;
    struct list busy; /* the trees that have work to do, or something to tell */
    bool is_virtual;
    nanos origin;  /* the system_time at which the loop's clock was 0 */
    nanos read_at; /* All news from before this time of the loop has been read. */
};

nanos ground_now(const struct ground *ground);

/* One change, or one directory that cannot be read. It is a single block from malloc. */
struct tree_report {
    floop_change change;
    int error; /* 0 for a change */
    struct list link;
    char path[];
};

struct tree_settings {
    const char *path;
    const char *const *skip;
    nanos quiet, longest_wait;
};

struct tree {
    struct ground *ground;
    struct list busy;
    struct route route;
    struct node *root;
    char *path; /* as it was given */
    char *skip;
    nanos quiet, longest_wait;

    struct list to_visit;
    struct list by_first_touch, by_last_touch;
    size_t originals; /* how many nodes the first scan has yet to visit */

    /* What it has to tell. */
    struct list reports;
    bool has_lost;
    int failure; /* After this the tree does nothing. */
};

/* Returns 0 or an error code. The tree must be all zero before, and be felled either way. */
int tree_init(struct tree *tree, struct ground *ground, const struct tree_settings *settings);

static inline void tree_mark_busy(struct tree *tree)
{
    if (list_is_empty(&tree->busy))
        list_append(&tree->ground->busy, &tree->busy);
}

/* Visits one node of `to_visit`, and returns roughly how many steps that took. */
size_t tree_visit(struct node *node);

/* Frees up to `steps` nodes. Returns true once the tree holds nothing. */
bool tree_fell(struct tree *tree, size_t steps);

/* The rest is in tree_reports.c. */

/* Notes that a node may have changed just now. */
void tree_touch(struct node *node);

void tree_report_unreadable(const struct node *node, int error);

/* When the next change is to be reported, or NEVER. */
nanos tree_due_time(const struct tree *tree);

/* Reports changes that are due, in about `steps` steps. Returns how many it took. */
size_t tree_report_due(struct tree *tree, size_t steps);

void tree_free_reports(struct list *reports);

#endif
