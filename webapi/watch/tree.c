/* Keeping a tree's picture in step with the disk. */
#include "webapi/watch/tree.h"

#include <stdlib.h>
#include <string.h>

#include "scheduler/platform/files.h"
#include "scheduler/platform/system_clock.h"
#include "webapi/watch/failure.h"
#include "webapi/watch/skip.h"

nanos ground_now(const struct ground *ground)
{
    return ground->is_virtual ? ground->read_at : system_time() - ground->origin;
}

static void plan_visit(struct node *node)
{
    if (list_is_empty(&node->to_visit))
        list_append(&node->tree->to_visit, &node->to_visit);
}

/* Finds or adds a child. Returns NULL if it is left out, or if the tree has failed. */
static struct node *child_of(struct node *parent, const char *name)
{
    struct tree *tree = parent->tree;
    struct node *child = node_find(parent, name);
    if (child || entry_is_temporary(name) || skip_matches(tree->skip, parent, name))
        return child;
    child = node_add(tree, parent, name);
    if (!child) {
        tree->failure = -ENOMEM;
        tree_mark_busy(tree);
    }
    return child;
}

static void hear_news(void *self, enum file_news news, const char *name)
{
    struct node *node = self;
    struct tree *tree = node->tree;
    if (tree->failure)
        return;
    if (name)
        node = child_of(node, name);
    if (!node || (news == NEWS_WRITTEN && node->seen == ENTRY_DIRECTORY && !node->is_unreadable))
        return;
    if (news == NEWS_LOST)
        tree->has_lost = true;
    /* A write within one tick of the file system's clock may leave the version as it was. */
    else if (news != NEWS_REROUTED)
        tree_touch(node);
    plan_visit(node);
    tree_mark_busy(tree);
}

static void note_unreadable(struct node *node, int error)
{
    struct tree *tree = node->tree;
    if (is_shortage(error) || (!node->parent && node->is_original))
        tree->failure = error;
    else if (!node->is_unreadable)
        tree_report_unreadable(node, error);
    node->is_unreadable = true;
}

struct listing {
    struct name_sink sink;
    struct node *directory;
};

static int expect_names(struct name_sink *sink, size_t count)
{
    (void)sink, (void)count;
    return 0;
}

static int take_name(struct name_sink *sink, const char *name)
{
    struct node *directory = CONTAINER_OF(sink, struct listing, sink)->directory;
    struct tree *tree = directory->tree;
    const bool is_original = directory->is_original && !node_find(directory, name);
    struct node *child = child_of(directory, name);
    if (child && is_original) {
        child->is_original = true;
        tree->originals++;
    }
    return tree->failure;
}

/* A directory is watched before it is listed, so an entry that the list lacks will be heard of. */
static int watch_and_list(struct node *node, const char *path, const struct entry_status *status)
{
    struct notifier *notifier = node->tree->ground->notifier;
    const struct watcher_aim aim = {SCOPE_CONTENTS, path, NULL, hear_news, node};
    int error = 0;
    /* The route watches the root. */
    if (node->parent && (status->type == ENTRY_DIRECTORY || status->is_mounted))
        error = file_watcher_aim(notifier, &aim, &node->watcher);
    else
        file_watcher_close(notifier, &node->watcher);
    if (error)
        file_watcher_close(notifier, &node->watcher);
    else if (status->type == ENTRY_DIRECTORY)
        error = file_list_directory(&(struct file_path){.given = path},
                                    &(struct listing){{expect_names, take_name}, node}.sink);
    /* If it has gone since, its parent has news of that. */
    return is_absence(error) ? 0 : error;
}

/* Stores the node's status, and its path unless it is missing. */
static int describe(const struct node *node, char path[LONGEST_PATH], struct entry_status *status)
{
    struct route *route = &node->tree->route;
    *status = (struct entry_status){0};
    if (!node->parent && route->is_stale)
        route_follow(route);
    if (route->obstacle)
        return is_absence(route->obstacle) ? 0 : route->obstacle;
    if (node->parent && node->parent->seen != ENTRY_DIRECTORY)
        return 0;
    if (node_path_size(node, route->end) > LONGEST_PATH)
        return -ENAMETOOLONG;
    node_write_path(node, route->end, path);
    const int error = entry_describe(path, status);
    return is_absence(error) ? 0 : error;
}

static void record_status(struct node *node, const struct entry_status *status)
{
    const enum entry_type type = status->type == ENTRY_LINK ? ENTRY_FILE : status->type;
    const uint64_t version = type == ENTRY_FILE ? status->version : 0;
    if (node->is_original)
        node->told = type;
    const bool differs = !node->is_original && (type != node->seen || version != node->version);
    node->seen = type;
    node->version = version;
    /* A missing node is freed as it falls due. */
    if (differs || ((type != node->told || type == ENTRY_MISSING) && !node_is_touched(node)))
        tree_touch(node);
}

/* The node could not be described. Any directory above it may be the one that is shut, and only
 * that one will have news when it opens. So the visits climb until they find it. */
static void find_obstacle(struct node *node, int error)
{
    char path[LONGEST_PATH];
    struct entry_status status;
    struct node *parent = node->parent;
    if (parent && describe(parent, path, &status) != 0) {
        node->tree->route.is_stale |= !parent->parent;
        plan_visit(parent);
    } else {
        note_unreadable(parent ? parent : node, error);
    }
}

size_t tree_visit(struct node *node)
{
    char path[LONGEST_PATH];
    struct entry_status status;
    size_t steps = 1;
    list_remove(&node->to_visit);
    int error = describe(node, path, &status);
    if (error) {
        /* The node stays as it was last seen. */
        find_obstacle(node, error);
        if (node->seen == ENTRY_MISSING)
            tree_touch(node);
    } else {
        record_status(node, &status);
        error = watch_and_list(node, path, &status);
        if (error)
            note_unreadable(node, error);
        else
            node->is_unreadable = false;
        LIST_FOR_EACH (link, &node->children) {
            plan_visit(CONTAINER_OF(link, struct node, sibling));
            steps++;
        }
    }
    node->tree->originals -= node->is_original;
    node->is_original = false;
    return steps;
}

int tree_init(struct tree *tree, struct ground *ground, const struct tree_settings *settings)
{
    const size_t size = strlen(settings->path) + 1;
    tree->ground = ground;
    tree->quiet = settings->quiet;
    tree->longest_wait = settings->longest_wait;
    list_init(&tree->busy);
    list_init(&tree->to_visit);
    list_init(&tree->by_first_touch);
    list_init(&tree->by_last_touch);
    list_init(&tree->reports);
    tree->path = malloc(size);
    tree->skip = skip_pack(settings->skip);
    tree->root = node_add(tree, NULL, "");
    if (!tree->path || !tree->skip || !tree->root)
        return -ENOMEM;
    memcpy(tree->path, settings->path, size);
    tree->root->is_original = true;
    tree->originals = 1;
    plan_visit(tree->root);
    return route_init(&tree->route, ground->notifier, tree->path, hear_news, tree->root);
}

bool tree_fell(struct tree *tree, size_t steps)
{
    tree->failure = FLOOP_ECANCELED;
    route_close(&tree->route);
    struct node *node = tree->root;
    for (; node && steps > 0; steps--) {
        while (!list_is_empty(&node->children))
            node = CONTAINER_OF(node->children.next, struct node, sibling);
        struct node *parent = node->parent;
        file_watcher_close(tree->ground->notifier, &node->watcher);
        node_free(node);
        node = parent;
    }
    if (node)
        return false;
    tree_free_reports(&tree->reports);
    free(tree->path);
    free(tree->skip);
    return true;
}
