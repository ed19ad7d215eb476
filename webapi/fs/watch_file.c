/* Watching a file or a directory: its changes are gathered for a moment, and reported once each. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <frameloop/files.h>

#include "scheduler/platform/file_watcher.h"
#include "webapi/io/source.h"

enum {
    GATHERING_MS = 20
};

struct change {
    struct list link;
    char name[];
};

struct file_watch {
    struct source source;
    struct file_watcher *watcher;
    floop_id gathering;
    struct list changes; /* the changed entries of a watched directory, the oldest first */
    void *names;         /* their names as a tsearch tree, for finding repeats */
    bool has_changed;    /* The watched path itself has changed. */
    bool is_due;
    char path[];
};

static struct file_watch *watch_of(struct source *source)
{
    return CONTAINER_OF(source, struct file_watch, source);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

static bool add_change(struct file_watch *watch, const char *name)
{
    if (tfind(name, &watch->names, compare_names))
        return true;
    const size_t size = strlen(name) + 1;
    struct change *change = malloc(sizeof *change + size);
    if (!change || !tsearch(memcpy(change->name, name, size), &watch->names, compare_names)) {
        free(change);
        return false;
    }
    list_append(&watch->changes, &change->link);
    return true;
}

/* Takes the oldest change off the list, for the caller to free. Returns NULL if there is none. */
static struct change *take_change(struct file_watch *watch)
{
    struct list *link = list_pop(&watch->changes);
    struct change *change = link ? CONTAINER_OF(link, struct change, link) : NULL;
    if (change)
        tdelete(change->name, &watch->names, compare_names);
    return change;
}

static void note_change(void *self, const char *entry)
{
    struct file_watch *watch = self;
    /* With no memory for an entry's name, the directory as a whole is reported. */
    if (!entry || !add_change(watch, entry))
        watch->has_changed = true;
    if (!source_is_delayed(&watch->source, watch->gathering))
        source_ready(&watch->source);
}

static floop_result take_changed_path(struct file_watch *watch)
{
    struct change *change = take_change(watch);
    if (!change) {
        watch->has_changed = false;
        return floop_text(watch->path);
    }
    const char *slash = watch->path[strlen(watch->path) - 1] == '/' ? "" : "/";
    const floop_result path = floop_format("%s%s%s", watch->path, slash, change->name);
    free(change);
    return path;
}

static void report_change(struct source *source)
{
    struct file_watch *watch = watch_of(source);
    if (!watch->is_due) {
        watch->is_due = true;
        watch->gathering = source_ready_after(source, GATHERING_MS);
        if (watch->gathering)
            return;
    }
    floop_result path = take_changed_path(watch);
    if (path.error)
        path = (floop_result){.type = FLOOP_BYTES, .bytes = ""};
    watch->is_due = watch->has_changed || !list_is_empty(&watch->changes);
    if (watch->is_due)
        source_ready(source);
    source_emit(source, "change", path);
}

static void close_watch(struct source *source)
{
    struct file_watch *watch = watch_of(source);
    floop_cancel(source->loop, watch->gathering);
    while (!list_is_empty(&watch->changes))
        free(take_change(watch));
    if (watch->watcher)
        file_watcher_close(watch->watcher);
}

floop_id floop_watch_file(floop *loop, const char *path)
{
    static const char *const events[] = {"change", NULL};
    static const struct source_type type = {"file watch", events, .run = report_change,
                                            .close = close_watch};
    if (guard_admit(loop, __func__))
        return 0;
    if (!path) {
        fail_null(__func__, "path");
        return 0;
    }
    const size_t size = strlen(path) + 1;
    struct file_watch *watch = source_open(loop, &type, sizeof *watch + size, __func__);
    if (!watch)
        return 0;
    memcpy(watch->path, path, size);
    list_init(&watch->changes);
    const int error = file_watcher_open(io_poller(loop), path, note_change, watch, &watch->watcher);
    if (!error)
        return watch->source.id;
    floop_cancel(loop, watch->source.id);
    floop_fail(error, "%s: cannot watch %.400s: %s", __func__, path,
               error == -ENOSPC ? "the system's limit on watches is reached"
                                : floop_strerror(error));
    return 0;
}
