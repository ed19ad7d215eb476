/* Watching a file by its name. libuv follows an inode, which a save replaces, so it is given the
 * file's directory to watch. */
#include "scheduler/platform/file_watcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "scheduler/platform/libuv/uv_poller.h"
#include "scheduler/platform/posix/path.h"

/* The watched directory's path is made to end in ".", so that libuv reports a change to the
 * directory itself under a name that no entry can have. */
static const char itself[] = ".";

struct file_watcher {
    uv_fs_event_t handle;
    file_change_fn *fn;
    void *data;
    char only[NAME_MAX + 1]; /* the watched file's name; empty if a directory is watched */
};

static bool is_watched(const struct file_watcher *watcher, const char *name)
{
    if (watcher->only[0])
        return strcmp(name, watcher->only) == 0;
    return strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) != 0;
}

static void tell_of_change(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)events;
    const struct file_watcher *watcher = CONTAINER_OF(handle, struct file_watcher, handle);
    const bool is_named = status == 0 && name;
    if (is_named && !is_watched(watcher, name))
        return;
    const bool is_entry = is_named && !watcher->only[0] && strcmp(name, itself) != 0;
    watcher->fn(watcher->data, is_entry ? name : NULL);
}

static int start_watching(struct file_watcher *watcher, const char *path)
{
    struct path target;
    struct path directory;
    struct stat status;
    int error = path_follow_links(path, &target, NULL);
    if (error)
        return error;
    if (stat(target.text, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (snprintf(directory.text, PATH_MAX, "%s/%s", target.text, itself) >= PATH_MAX)
            return -ENAMETOOLONG;
    } else {
        if (snprintf(watcher->only, sizeof watcher->only, "%s", path_name(target.text)) > NAME_MAX)
            return -ENAMETOOLONG;
        error = path_beside(target.text, itself, &directory);
    }
    return error ? error : uv_fs_event_start(&watcher->handle, tell_of_change, directory.text, 0);
}

int file_watcher_open(struct poller *poller, const char *path, file_change_fn *fn, void *data,
                      struct file_watcher **opened)
{
    struct file_watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return -ENOMEM;
    uv_fs_event_init(&poller->uv, &watcher->handle);
    uv_unref((uv_handle_t *)&watcher->handle);
    watcher->fn = fn;
    watcher->data = data;
    const int error = start_watching(watcher, path);
    if (error)
        file_watcher_close(watcher);
    else
        *opened = watcher;
    return error;
}

void file_watcher_close(struct file_watcher *watcher)
{
    uv_close((uv_handle_t *)&watcher->handle, free_handle);
}
