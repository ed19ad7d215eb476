#include "webapi/watch/route.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "webapi/watch/failure.h"

enum {
    MOST_LINKS = 40, /* This is Linux's own limit. */
    MOST_WALKS = 8,
    OVERTAKEN = -EAGAIN /* The path changed during the walk. */
};

struct walk {
    struct route *route;
    size_t way_used;
    unsigned links;
    bool has_entry, has_contents;
    struct entry_status status; /* of `place` */
    const char *rest;           /* the names that are left, in `names` */
    char names[LONGEST_PATH];
    char place[LONGEST_PATH];
};

static void hear_way(void *self, enum file_news news, const char *name)
{
    (void)name;
    struct route *route = self;
    /* New rights may lift an obstacle, but cannot lead elsewhere. */
    if (news == NEWS_WRITTEN && !route->obstacle)
        return;
    route->is_stale = true;
    route->fn(route->data, news == NEWS_LOST ? NEWS_LOST : NEWS_REROUTED, NULL);
}

static void hear_end(void *self, enum file_news news, const char *name)
{
    (void)name;
    struct route *route = self;
    if (news == NEWS_RENAMED || route->obstacle)
        route->is_stale = true;
    route->fn(route->data, news, NULL);
}

static void hear_contents(void *self, enum file_news news, const char *name)
{
    const struct route *route = self;
    if (!name)
        hear_end(self, news, NULL);
    else if (!entry_is_temporary(name))
        route->fn(route->data, news, name);
}

static int watch_way(struct walk *walk, struct watcher_aim aim)
{
    struct route *route = walk->route;
    if (walk->way_used == route->way_size) {
        struct file_watcher **way = realloc(route->way, (route->way_size + 1) * sizeof(void *));
        if (!way)
            return -ENOMEM;
        way[route->way_size++] = NULL;
        route->way = way;
    }
    aim.fn = hear_way;
    aim.data = route;
    const int error = file_watcher_aim(route->notifier, &aim, &route->way[walk->way_used]);
    if (!error)
        walk->way_used++;
    return error;
}

/* Cuts the last name off a path. Returns false if it is only a root. */
static bool go_up(char *path)
{
    const size_t root = entry_root_length(path);
    if (!path[root])
        return false;
    char *slash = strrchr(path + root, '/');
    *(slash ? slash : path + root) = '\0';
    return true;
}

enum watcher_role {
    FOR_WAY,
    FOR_END
};

/* Watches the name of the walk's place, or of the directory `levels` above it, in its parent. */
static int watch_name(struct walk *walk, unsigned levels, enum watcher_scope scope,
                      enum watcher_role role)
{
    struct route *route = walk->route;
    char path[LONGEST_PATH];
    char parent[LONGEST_PATH];
    memcpy(path, walk->place, strlen(walk->place) + 1);
    for (; levels > 0; levels--)
        go_up(path);
    if (!go_up(memcpy(parent, path, strlen(path) + 1)))
        return 0;
    const struct watcher_aim aim = {scope, parent, strrchr(path, '/') + 1, hear_end, route};
    const int error = role == FOR_WAY ? watch_way(walk, aim)
                                      : file_watcher_aim(route->notifier, &aim, &route->entry);
    if (role == FOR_END && !error)
        walk->has_entry = true;
    return error == -ENOENT || error == -ENOTDIR ? OVERTAKEN : error;
}

/* A directory that we may search but not read cannot be watched. The walk goes on through it. */
static int unless_denied(int error)
{
    return error == -EACCES ? 0 : error;
}

/* Watches the place, whose status is known, for whatever could change where the path leads. */
static int watch_place(struct walk *walk, bool is_last)
{
    const enum entry_type type = walk->status.type;
    if (type == ENTRY_DIRECTORY && !is_last) {
        /* This keeps us from being woken by all that happens in a directory such as /tmp. A
         * directory that holds the next name cannot be removed before that is. */
        const int error = watch_way(walk, (struct watcher_aim){SCOPE_PLACE, .path = walk->place});
        if (!error || is_shortage(error))
            return error;
    }
    int error = 0;
    /* The directory may be empty. While it is open or some process's working directory, only its
     * parent hears of its removal. */
    if (type == ENTRY_MISSING)
        error = unless_denied(watch_name(walk, 1, SCOPE_NAME, FOR_WAY));
    if (error)
        return error;
    if (type == ENTRY_LINK || !is_last)
        error = unless_denied(watch_name(walk, 0, SCOPE_NAME, FOR_WAY));
    else if (type == ENTRY_DIRECTORY)
        error = unless_denied(watch_name(walk, 0, SCOPE_NAME, FOR_END));
    else
        error = watch_name(walk, 0, SCOPE_ENTRY, FOR_END);
    if (!error)
        error = entry_describe(walk->place, &walk->status);
    return error || walk->status.type == type ? error : OVERTAKEN;
}

/* Has the walk go on with `path`, and then with the names that were left. */
static int detour(struct walk *walk, const char *path)
{
    const size_t root = entry_root_length(path);
    const size_t length = strlen(path + root);
    const size_t rest_size = strlen(walk->rest) + 1;
    if (length + rest_size > LONGEST_PATH)
        return -ENAMETOOLONG;
    memmove(walk->names + length, walk->rest, rest_size);
    memcpy(walk->names, path + root, length);
    walk->rest = walk->names;
    if (root) {
        memcpy(walk->place, path, root);
        walk->place[root] = '\0';
    }
    return entry_describe(walk->place, &walk->status);
}

static int follow_link(struct walk *walk)
{
    char target[LONGEST_PATH];
    if (++walk->links > MOST_LINKS)
        return -ELOOP;
    const int error = entry_read_link(walk->place, target);
    if (error)
        return error == -ENOENT || error == -EINVAL ? OVERTAKEN : error;
    go_up(walk->place);
    return detour(walk, target);
}

/* Passes over slashes, and names that are only a dot. */
static const char *next_name(const char *rest)
{
    while (rest[0] == '/' || (rest[0] == '.' && (rest[1] == '/' || !rest[1])))
        rest++;
    return rest;
}

static int take_step(struct walk *walk)
{
    const char *name = next_name(walk->rest);
    const size_t length = strcspn(name, "/");
    size_t end = strlen(walk->place);
    if (end + 1 + length >= LONGEST_PATH)
        return -ENAMETOOLONG;
    if (walk->place[end - 1] != '/')
        walk->place[end++] = '/';
    memcpy(walk->place + end, name, length);
    walk->place[end + length] = '\0';
    walk->rest = name + length;

    int error = entry_describe(walk->place, &walk->status);
    if (!error)
        error = watch_place(walk, !*next_name(walk->rest));
    if (error)
        return error;
    if (walk->status.type == ENTRY_LINK)
        return follow_link(walk);
    if (walk->status.type == ENTRY_DIRECTORY || !*walk->rest)
        return 0;
    return walk->status.type == ENTRY_MISSING ? -ENOENT : -ENOTDIR;
}

static int watch_contents(struct walk *walk)
{
    struct route *route = walk->route;
    if (walk->status.type != ENTRY_DIRECTORY && !walk->status.is_mounted)
        return 0;
    const struct watcher_aim aim = {SCOPE_CONTENTS, walk->place, NULL, hear_contents, route};
    const int error = file_watcher_aim(route->notifier, &aim, &route->contents);
    walk->has_contents = !error;
    return error == -ENOENT ? OVERTAKEN : error;
}

static int walk_path(struct walk *walk, struct route *route)
{
    *walk = (struct walk){.route = route, .rest = ""};
    int error = watch_way(walk, (struct watcher_aim){.scope = SCOPE_SYSTEM});
    if (!error)
        error = detour(walk, route->path);
    while (!error && *next_name(walk->rest))
        error = take_step(walk);
    if (!error)
        error = watch_contents(walk);
    /* The place or its directory denies us. Hear when either gets other rights. */
    for (unsigned levels = 0; error == -EACCES && levels < 2; levels++) {
        const int failure = watch_name(walk, levels, SCOPE_ENTRY, FOR_WAY);
        if (is_shortage(failure))
            return failure;
    }
    return error;
}

static void close_unused(struct route *route, const struct walk *walk)
{
    for (size_t i = walk ? walk->way_used : 0; i < route->way_size; i++)
        file_watcher_close(route->notifier, &route->way[i]);
    if (!walk || !walk->has_entry)
        file_watcher_close(route->notifier, &route->entry);
    if (!walk || !walk->has_contents)
        file_watcher_close(route->notifier, &route->contents);
    free(route->end);
    route->end = NULL;
}

static char *copy_text(const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void route_follow(struct route *route)
{
    struct walk walk;
    int error;
    unsigned walks = 0;
    do
        error = walk_path(&walk, route);
    while (error == OVERTAKEN && ++walks < MOST_WALKS);
    close_unused(route, &walk);
    if (!error) {
        route->end = copy_text(walk.place);
        error = route->end ? 0 : -ENOMEM;
    }
    route->status = error ? (struct entry_status){0} : walk.status;
    /* A path that changes this fast has left news for the last walk's watchers. */
    route->obstacle = error == OVERTAKEN ? -ENOENT : error;
    route->is_stale = false;
}

int route_init(struct route *route, struct notifier *notifier, const char *path, file_news_fn *fn,
               void *data)
{
    char anchored[LONGEST_PATH];
    const int error = entry_anchor(path, anchored);
    if (error)
        return error;
    *route = (struct route){notifier, fn, data, copy_text(anchored), .is_stale = true};
    return route->path ? 0 : -ENOMEM;
}

void route_close(struct route *route)
{
    if (!route->path)
        return;
    close_unused(route, NULL);
    free(route->way);
    free(route->path);
    *route = (struct route){0};
}
