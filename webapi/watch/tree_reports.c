/* Deciding when a tree's changes are reported, and of what kind they are. */
#include <errno.h>
#include <stdlib.h>

#include "webapi/watch/tree.h"

void tree_touch(struct node *node)
{
    struct tree *tree = node->tree;
    node->last_touch = ground_now(tree->ground);
    if (!node_is_touched(node)) {
        node->first_touch = node->last_touch;
        list_append(&tree->by_first_touch, &node->by_first_touch);
    }
    list_remove(&node->by_last_touch);
    list_append(&tree->by_last_touch, &node->by_last_touch);
}

static void add_report(const struct node *node, floop_change change, int error)
{
    struct tree *tree = node->tree;
    struct tree_report *report = malloc(sizeof *report + node_path_size(node, tree->path));
    if (!report) {
        tree->failure = -ENOMEM;
        return;
    }
    report->change = change;
    report->change.path = report->path;
    report->change.relative = node_write_path(node, tree->path, report->path);
    report->error = error;
    list_append(&tree->reports, &report->link);
}

void tree_report_unreadable(const struct node *node, int error)
{
    add_report(node, (floop_change){0}, error);
}

static void report_change(const struct node *node, floop_change_kind kind, enum entry_type type)
{
    add_report(node, (floop_change){.kind = kind, .is_directory = type == ENTRY_DIRECTORY}, 0);
}

static void report_difference(struct node *node)
{
    if (node->told == ENTRY_FILE && node->seen == ENTRY_FILE)
        report_change(node, FLOOP_CHANGE_MODIFIED, ENTRY_FILE);
    if (node->told != node->seen && node->told != ENTRY_MISSING)
        report_change(node, FLOOP_CHANGE_REMOVED, node->told);
    if (node->told != node->seen && node->seen != ENTRY_MISSING)
        report_change(node, FLOOP_CHANGE_CREATED, node->seen);
    node->told = node->seen;
}

static bool awaits_visit(const struct node *node)
{
    return !list_is_empty(&node->to_visit);
}

/* A directory that has gone is reported after its entries. So it waits, untouched, and the last of
 * them brings us back to it. */
static void settle(struct node *node)
{
    list_remove(&node->by_first_touch);
    list_remove(&node->by_last_touch);
    while (node->seen == ENTRY_DIRECTORY || list_is_empty(&node->children)) {
        report_difference(node);
        struct node *parent = node->parent;
        if (node->seen != ENTRY_MISSING || !parent)
            return;
        node_free(node);
        if (parent->seen == ENTRY_DIRECTORY || node_is_touched(parent))
            return;
        node = parent;
    }
}

/* Takes one step towards reporting a node, and returns its size. The directories above it must be
 * up to date first, and the program must know of them. */
static size_t work_towards(struct node *node)
{
    struct node *unvisited = awaits_visit(node) ? node : NULL;
    struct node *untold = node;
    for (struct node *above = node->parent; above; above = above->parent) {
        if (awaits_visit(above))
            unvisited = above;
        if (node->seen != ENTRY_MISSING && above->seen == ENTRY_DIRECTORY &&
            above->told != ENTRY_DIRECTORY)
            untold = above;
    }
    if (unvisited)
        return tree_visit(unvisited);
    settle(untold);
    return 1;
}

/* Returns the node that falls due first, or NULL, and stores when. */
static struct node *next_due(const struct tree *tree, nanos *time)
{
    *time = NEVER;
    if (tree->failure || tree->originals > 0 || list_is_empty(&tree->by_first_touch))
        return NULL;
    struct node *quietest = CONTAINER_OF(tree->by_last_touch.next, struct node, by_last_touch);
    struct node *oldest = CONTAINER_OF(tree->by_first_touch.next, struct node, by_first_touch);
    const nanos quiet_at = quietest->last_touch + tree->quiet;
    *time = nanos_min(quiet_at, oldest->first_touch + tree->longest_wait);
    return *time == quiet_at ? quietest : oldest;
}

nanos tree_due_time(const struct tree *tree)
{
    nanos time;
    next_due(tree, &time);
    return time;
}

size_t tree_report_due(struct tree *tree, size_t steps)
{
    size_t taken = 0;
    while (taken < steps) {
        nanos time;
        struct node *node = next_due(tree, &time);
        if (!node || time > tree->ground->read_at)
            break;
        taken += work_towards(node);
    }
    return taken;
}

void tree_free_reports(struct list *reports)
{
    for (struct list *link; (link = list_pop(reports));)
        free(CONTAINER_OF(link, struct tree_report, link));
}
