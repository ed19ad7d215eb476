#include "scheduler/platform/posix/files/file_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/file_store.h"

struct level {
    struct level *above;
    struct stat status;
    struct names names;
    size_t next;       /* where the next name starts */
    const char *entry; /* It is NULL before the first and after the last. */
};

int names_read(struct names *names, struct place directory)
{
    *names = (struct names){0};
    const int fd = place_open(directory, O_RDONLY | O_DIRECTORY, 0);
    if (fd < 0)
        return fd;
    DIR *stream;
    do
        stream = fdopendir(fd);
    while (!stream && errno == EINTR);
    if (!stream) {
        const int error = -errno;
        close(fd);
        return error;
    }
    int error = 0;
    while (!error) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry && errno == EINTR)
            continue;
        if (!entry) {
            error = -errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            error = names_add(names, entry->d_name);
    }
    closedir(stream);
    return error;
}

int walk_enter(struct walk *walk, struct place directory, bool lists)
{
    const int fd = place_open(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
    if (fd < 0)
        return fd;
    struct level *level = calloc(1, sizeof *level);
    if (!level) {
        close(fd);
        return -ENOMEM;
    }
    if (walk->level)
        close(walk->fd);
    level->above = walk->level;
    *walk = (struct walk){level, fd};
    if (RETRYING(fstat(fd, &level->status)) != 0)
        return -errno;
    return lists ? names_read(&level->names, (struct place){fd, "."}) : 0;
}

bool walk_next(struct walk *walk)
{
    struct level *level = walk->level;
    level->entry = level->next < level->names.size ? level->names.text + level->next : NULL;
    if (level->entry)
        level->next += strlen(level->entry) + 1;
    return level->entry != NULL;
}

struct place walk_entry(const struct walk *walk)
{
    return (struct place){walk->fd, walk->level->entry};
}

const struct stat *walk_directory(const struct walk *walk)
{
    return &walk->level->status;
}

static void drop_level(struct walk *walk)
{
    struct level *level = walk->level;
    walk->level = level->above;
    free(level->names.text);
    free(level);
}

int walk_leave(struct walk *walk)
{
    int above = -1;
    if (walk->level->above) {
        above = place_open((struct place){walk->fd, ".."}, O_RDONLY | O_DIRECTORY, 0);
        if (above < 0)
            return above;
        struct stat status;
        const int error = ERROR_OF(fstat(above, &status));
        if (error || !is_same_file(&status, &walk->level->above->status)) {
            close(above);
            return error ? error : -ESTALE;
        }
    }
    close(walk->fd);
    walk->fd = above;
    drop_level(walk);
    return 0;
}

/* The path is built from its end, where a walk within this one may have begun it. A long one loses
 * its start. */
static void note_entry(const struct walk *walk, struct file_change *change)
{
    static const char cut[] = "...";
    char text[sizeof change->entry];
    char *const end = text + sizeof text - 1;
    char *start = end - strlen(change->entry);
    if ((size_t)(start - text) < sizeof cut)
        return;
    memcpy(start, change->entry, (size_t)(end - start) + 1);
    for (const struct level *level = walk->level; level; level = level->above) {
        if (!level->entry)
            continue;
        const bool fits = strlen(level->entry) + 1 + sizeof cut <= (size_t)(start - text);
        const char *name = fits ? level->entry : cut;
        if (start != end)
            *--start = '/';
        for (size_t left = strlen(name); left > 0; left--)
            *--start = name[left - 1];
        if (!fits)
            break;
    }
    memcpy(change->entry, start, (size_t)(end - start) + 1);
}

void walk_end(struct walk *walk, struct file_change *change)
{
    if (!walk->level)
        return;
    if (change)
        note_entry(walk, change);
    close(walk->fd);
    while (walk->level)
        drop_level(walk);
}

static int unlink_entry(struct place place, int flags, struct file_change *change)
{
    if (RETRYING(unlinkat(place.base, place.text, flags)) != 0)
        return -errno;
    change->took_effect = true;
    return 0;
}

/* Removes the entry, or else enters it if it is a directory that may hold something. */
static int remove_or_enter(struct walk *walk, struct place place, bool is_ours,
                           struct file_change *change)
{
    struct stat status;
    int error = place_stat(place, &status, AT_SYMLINK_NOFOLLOW);
    if (error || !S_ISDIR(status.st_mode))
        return error ? error : unlink_entry(place, 0, change);
    const int refusal = unlink_entry(place, AT_REMOVEDIR, change);
    if (refusal == 0)
        return 0;
    /* What is mounted here lies outside the tree, as what a link names does. */
    if (refusal == -EBUSY || place_is_mount(place))
        return refuse(change, -EBUSY, CAUSE_MOUNT);
    /* A copy may have a mode that forbids emptying it. Not every file system has modes. */
    error = is_ours ? ERROR_OF(fchmodat(place.base, place.text, S_IRWXU, 0)) : 0;
    return is_trouble(error) ? error : walk_enter(walk, place, true);
}

int tree_remove(struct place top, bool is_ours, struct file_change *change)
{
    struct walk walk = {0};
    int error = remove_or_enter(&walk, top, is_ours, change);
    while (!error && walk.level) {
        if (!is_ours && *change->stopped) {
            error = FLOOP_EABORTED;
            break;
        }
        if (walk_next(&walk)) {
            error = remove_or_enter(&walk, walk_entry(&walk), is_ours, change);
        } else {
            error = walk_leave(&walk);
            if (error)
                break;
            error = unlink_entry(walk.level ? walk_entry(&walk) : top, AT_REMOVEDIR, change);
        }
        if (error == -ENOENT)
            error = 0; /* Someone else has removed it first. */
    }
    walk_end(&walk, change);
    return error;
}
