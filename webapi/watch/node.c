#include "webapi/watch/node.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

struct node *node_find(const struct node *parent, const char *name)
{
    void **found = tfind(name, &parent->index, compare_names);
    return found ? CONTAINER_OF(*found, struct node, name) : NULL;
}

struct node *node_add(struct tree *tree, struct node *parent, const char *name)
{
    const size_t size = strlen(name) + 1;
    struct node *node = malloc(sizeof *node + size);
    if (!node)
        return NULL;
    *node = (struct node){.tree = tree, .parent = parent};
    memcpy(node->name, name, size);
    if (parent && !tsearch(node->name, &parent->index, compare_names)) {
        free(node);
        return NULL;
    }
    list_init(&node->sibling);
    list_init(&node->children);
    list_init(&node->to_visit);
    list_init(&node->by_first_touch);
    list_init(&node->by_last_touch);
    if (parent)
        list_append(&parent->children, &node->sibling);
    return node;
}

void node_free(struct node *node)
{
    if (node->parent)
        tdelete(node->name, &node->parent->index, compare_names);
    list_remove(&node->sibling);
    list_remove(&node->to_visit);
    list_remove(&node->by_first_touch);
    list_remove(&node->by_last_touch);
    free(node);
}

/* The length of the root's path without a slash at its end, if a name is to follow. */
static size_t root_length(const struct node *node, const char *root)
{
    const size_t length = strlen(root);
    return length - (node->parent && root[length - 1] == '/');
}

size_t node_path_size(const struct node *node, const char *root)
{
    size_t size = root_length(node, root) + 1;
    for (; node->parent; node = node->parent)
        size += 1 + strlen(node->name);
    return size;
}

const char *node_write_path(const struct node *node, const char *root, char *path)
{
    const size_t kept = root_length(node, root);
    const char *below = path + kept + (node->parent != NULL);
    char *start = path + node_path_size(node, root) - 1;
    *start = '\0';
    for (; node->parent; node = node->parent) {
        const size_t length = strlen(node->name);
        start = memcpy(start - length, node->name, length);
        *--start = '/';
    }
    memcpy(path, root, kept);
    return below;
}
