/* Making, removing, renaming and describing the entries of directories. */
#include <wchar.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/windows/files/file_copy.h"
#include "scheduler/platform/windows/files/file_tree.h"
#include "scheduler/platform/windows/files/naming.h"
#include "scheduler/platform/windows/files/rights.h"

enum {
    GROUP_AND_OTHERS = 077,
    TICKS_IN_A_MS = 10000
};

static const int64_t ticks_before_1970 = INT64_C(116444736000000000);

static int make_one(const struct path *path, bool is_private, bool may_exist,
                    struct file_change *change)
{
    int error = path_check_new_name(path, change);
    /* Windows denies access to a root, where POSIX says that it exists. */
    if (!error && (path_is_device(path) || !*path_name(path)))
        error = entry_look(path, FOLLOW_LINK, &(struct disk_entry){0}) == 0 ? -EEXIST : -ENOENT;
    if (!error)
        error = is_private ? create_private_directory(path) : create_directory_like(path, NULL);
    change->took_effect |= !error;
    struct disk_entry entry;
    const bool is_there = error && may_exist && entry_look(path, FOLLOW_LINK, &entry) == 0 &&
                          entry.kind == KIND_DIRECTORY;
    return is_there ? 0 : error;
}

static int make_parents(const struct path *path, struct file_change *change)
{
    struct path parent = {0};
    int error = 0;
    for (const wchar_t *slash = path->text + path_root_length(path) - 1;
         !error && (slash = wcschr(slash + 1, L'\\'));) {
        const wchar_t *next = path->text + parent.length;
        error = path_append(&parent, next, (size_t)(slash - next));
        if (!error)
            error = make_one(&parent, false, true, change);
    }
    path_free(&parent);
    return error == -EEXIST ? -ENOTDIR : error;
}

int file_make_directory(const struct file_path *path, const struct file_rules *rules,
                        struct file_change *change)
{
    struct path whole;
    int error = path_of(&whole, path);
    if (error)
        return error;
    const bool is_private = rules->permissions && !(rules->permissions & GROUP_AND_OTHERS);
    error = make_one(&whole, is_private, rules->recursive, change);
    if (error == -ENOENT && rules->recursive) {
        error = make_parents(&whole, change);
        if (!error)
            error = make_one(&whole, is_private, true, change);
    }
    path_free(&whole);
    return error;
}

/* Makes the path of an entry itself. Free it even if this fails. */
static int name_entry(struct path *whole, const struct file_path *path, struct file_change *change)
{
    const int error = path_of(whole, path);
    return error ? error : path_check_is_entry(whole, path->given, change);
}

static int remove_one(const struct path *path, struct file_change *change)
{
    struct disk_entry entry;
    const int error = entry_look(path, KEEP_LINK, &entry);
    if (error)
        return error;
    return entry.kind == KIND_MOUNT ? refuse(change, -EBUSY, CAUSE_MOUNT)
                                    : entry_unlink(path, false, change);
}

int file_remove(const struct file_path *path, const struct file_rules *rules,
                struct file_change *change)
{
    struct path whole;
    int error = name_entry(&whole, path, change);
    if (!error)
        error = (rules->recursive ? tree_remove : remove_one)(&whole, change);
    path_free(&whole);
    return error == -ENOENT && rules->ignore_missing ? 0 : error;
}

int file_rename(const struct file_path *from, const struct file_path *to,
                const struct file_rules *rules, struct file_change *change)
{
    struct path source;
    struct path target = {0};
    int error = name_entry(&source, from, change);
    if (!error)
        error = name_entry(&target, to, change);
    if (!error)
        error = path_check_new_name(&target, change);
    if (!error)
        error = entry_rename(&source, &target, rules->never_replace, change);
    if (error == -EXDEV)
        error = rules->never_copy ? refuse(change, error, CAUSE_OTHER_FILE_SYSTEM)
                                  : move_by_copying(&source, &target, rules->never_replace, change);
    path_free(&source);
    path_free(&target);
    return error;
}

/* Windows has one flag for all who may write, and ignores it on a directory. */
static unsigned permissions_of(const struct disk_entry *entry)
{
    if (entry->kind == KIND_DIRECTORY)
        return 0777;
    return entry->basic.FileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666;
}

static double ms_since_1970(LARGE_INTEGER ticks)
{
    return ticks.QuadPart ? (double)(ticks.QuadPart - ticks_before_1970) / TICKS_IN_A_MS : 0;
}

int file_describe(const struct file_path *path, struct file_status *status)
{
    struct path whole;
    struct disk_entry entry;
    int error = path_of(&whole, path);
    if (!error)
        error = entry_look(&whole, FOLLOW_LINK, &entry);
    path_free(&whole);
    if (error)
        return error;
    *status = (struct file_status){
        .is_regular = entry.kind == KIND_FILE,
        .is_directory = entry.kind == KIND_DIRECTORY,
        .permissions = permissions_of(&entry),
        .size = entry.size,
        .modified_ms = ms_since_1970(entry.basic.LastWriteTime),
        .changed_ms = ms_since_1970(entry.basic.ChangeTime),
    };
    return 0;
}
