/* Making, removing and renaming the entries of directories. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/file_copy.h"
#include "scheduler/platform/posix/files/file_store.h"
#include "scheduler/platform/posix/files/file_tree.h"

static int make_one(struct place place, mode_t mode, bool may_exist, struct file_change *change)
{
    if (RETRYING(mkdirat(place.base, place.text, mode)) == 0) {
        change->took_effect = true;
        return 0;
    }
    const int error = -errno;
    if (!may_exist)
        return error;
    struct stat status;
    const int looked = place_stat(place, &status, 0);
    if (looked == 0 && S_ISDIR(status.st_mode))
        return 0;
    /* The name is taken, but perhaps by a directory that could not be looked at. */
    return error == -EEXIST && (is_trouble(looked) || looked == -EACCES) ? looked : error;
}

int file_make_directory(const struct file_path *path, const struct file_rules *rules,
                        struct file_change *change)
{
    const struct place place = place_of(path);
    const mode_t mode = rules->permissions ? rules->permissions : ACCESS_BITS;
    int error = make_one(place, mode, rules->recursive, change);
    if (error != -ENOENT || !rules->recursive || !*place.text)
        return error;
    struct path parent;
    error = path_trim(place.text, &parent);
    for (char *slash = parent.text; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        error = make_one((struct place){place.base, parent.text}, ACCESS_BITS, true, change);
        *slash = '/';
    }
    if (error)
        return error == -EEXIST ? -ENOTDIR : error;
    return make_one(place, mode, true, change);
}

/* Stores the path of the entry itself, even if that is a link. Refuses a path that names a
 * directory from within, since what it holds would go before the system refused the name. */
static int name_entry(struct place place, struct path *entry, struct file_change *change)
{
    const int error = path_trim(place.text, entry);
    const char *name = path_name(entry->text);
    if (!error && *place.text && (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0))
        return refuse(change, FLOOP_EINVAL, CAUSE_NOT_AN_ENTRY);
    return error;
}

/* As name_entry, for one that must exist. */
static int find_entry(struct place place, struct path *entry, struct stat *status,
                      struct file_change *change)
{
    int error = name_entry(place, entry, change);
    if (!error)
        error = place_stat((struct place){place.base, entry->text}, status, AT_SYMLINK_NOFOLLOW);
    if (!error && !*path_name(place.text) && !S_ISDIR(status->st_mode))
        return -ENOTDIR;
    return error;
}

int file_remove(const struct file_path *path, const struct file_rules *rules,
                struct file_change *change)
{
    const struct place place = place_of(path);
    struct path entry;
    struct stat status;
    int error = find_entry(place, &entry, &status, change);
    if (!error && rules->recursive)
        error = tree_remove((struct place){place.base, entry.text}, false, change);
    else if (!error)
        error =
            ERROR_OF(unlinkat(place.base, entry.text, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0));
    change->took_effect |= !error;
    return error == -ENOENT && rules->ignore_missing ? 0 : error;
}

static int rename_across(struct place from, struct place to, bool never_replace,
                         struct file_change *change)
{
    struct path source;
    struct path target;
    struct stat status;
    int error = find_entry(from, &source, &status, change);
    if (!error)
        error = name_entry(to, &target, change);
    if (error)
        return error;
    if (!*path_name(to.text) && !S_ISDIR(status.st_mode))
        return -ENOTDIR;
    return move_by_copying((struct place){from.base, source.text}, &status,
                           (struct place){to.base, target.text}, never_replace, change);
}

int file_rename(const struct file_path *from, const struct file_path *to,
                const struct file_rules *rules, struct file_change *change)
{
    const int error = place_rename(place_of(from), place_of(to), rules->never_replace);
    change->took_effect = !error;
    if (error == -EXDEV && !rules->never_copy)
        return rename_across(place_of(from), place_of(to), rules->never_replace, change);
    if (error == -EXDEV)
        change->cause = CAUSE_OTHER_FILE_SYSTEM;
    if (error == -EINVAL)
        change->cause = CAUSE_MOVE_INTO_ITSELF;
    if (error == -EBUSY && (place_is_mount(place_of(from)) || place_is_mount(place_of(to))))
        change->cause = CAUSE_MOUNT_MOVED;
    return error;
}
