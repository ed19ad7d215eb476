#include "scheduler/platform/posix/files/file_copy.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/error.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/common/file_hash.h"
#include "scheduler/platform/common/file_names.h"
#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/file_store.h"
#include "scheduler/platform/posix/files/file_tree.h"

enum {
    PIECE_SIZE = 256 << 10,
    SMALL_TREE = 32, /* entries */
    BLOCK_UNIT = 512 /* of st_blocks */
};

struct copy {
    struct file_change *change;
    bool never_replaces;
    bool is_move;   /* Owners, attributes and times are kept too. */
    bool is_hidden; /* Nobody sees the new tree yet, so its files need no hiding of their own. */
    size_t entries; /* how many it has come to so far */
    struct walk from, to;
    struct stat from_top, to_top;
    /* What a move will remove, and its fingerprint from before the copying. */
    struct place original;
    uint64_t fingerprint;
};

static bool is_all_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static int pour(int fd, const struct stat *source, struct file_writer *writer,
                struct file_change *change)
{
    char *piece = malloc(PIECE_SIZE);
    if (!piece)
        return -ENOMEM;
    const bool keeps_holes =
        writer->sink == SINK_HIDDEN && source->st_blocks * BLOCK_UNIT < source->st_size;
    int error = 0;
    off_t done = 0;
    for (ssize_t count; !error && (count = RETRYING(read(fd, piece, PIECE_SIZE))) != 0;
         done += count) {
        if (count < 0)
            error = -errno;
        else if (*change->stopped)
            error = FLOOP_EABORTED;
        else if (keeps_holes && is_all_zero(piece, (size_t)count))
            error = lseek(writer->fd, count, SEEK_CUR) < 0 ? -errno : 0;
        else
            error = file_writer_write(writer, piece, (size_t)count, change);
    }
    free(piece);
    return error || !keeps_holes ? error : ERROR_OF(ftruncate(writer->fd, done));
}

/* A copy that has another owner or group must not run with their rights. */
static mode_t mode_for(const struct stat *made, const struct stat *source)
{
    const bool is_alike = made->st_uid == source->st_uid && made->st_gid == source->st_gid;
    return source->st_mode & (is_alike ? MODE_BITS : ACCESS_BITS | S_ISVTX);
}

/* Returns 0, or the error code of any trouble. Not every file system has modes and times. */
static int pass_on_mode(const struct copy *copy, int fd, struct place from,
                        const struct stat *source)
{
    if (copy->is_move) {
        const struct timespec times[] = {source->st_atim, source->st_mtim};
        const int error = file_inherit_access(fd, from, source);
        return error ? error : only_trouble(ERROR_OF(futimens(fd, times)));
    }
    struct stat made;
    const int error = ERROR_OF(fstat(fd, &made));
    return error ? error : only_trouble(ERROR_OF(fchmod(fd, mode_for(&made, source))));
}

/* The file `from`, which is open as `fd`, replaces `to` as in a save. */
static int save_copy(const struct copy *copy, int fd, struct place from, const struct stat *source,
                     struct place to)
{
    struct file_writer *writer = NULL;
    int error = writer_open_at(&writer, to, FILE_REPLACE, S_IRUSR | S_IWUSR, copy->change);
    if (error)
        return error;
    error = pour(fd, source, writer, copy->change);
    if (!error && !writer->has_old)
        error = pass_on_mode(copy, writer->fd, from, source);
    if (error) {
        file_writer_discard(writer);
        return error;
    }
    writer->never_replaces = copy->never_replaces;
    if (writer->has_old)
        writer->old.st_mode = mode_for(&writer->old, source);
    return file_writer_commit(writer, copy->change);
}

/* A large hidden tree is synced as a whole, which is far quicker than entry by entry. A small one
 * is not, since that waits for all that any program has written to the file system. */
static bool syncs_as_whole(const struct copy *copy)
{
    return file_system_sync && copy->is_hidden && copy->entries > SMALL_TREE;
}

/* As save_copy, where `to` is a new name that nobody looks at. */
static int make_copy(const struct copy *copy, int fd, struct place from, const struct stat *source,
                     struct place to)
{
    struct file_writer writer = {
        .fd = place_open(to, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR), .sink = SINK_HIDDEN};
    if (writer.fd < 0)
        return writer.fd;
    int error = pour(fd, source, &writer, copy->change);
    if (!error)
        error = pass_on_mode(copy, writer.fd, from, source);
    if (!error && !syncs_as_whole(copy))
        error = file_sync(writer.fd);
    return close_written(writer.fd, error);
}

typedef int copy_fn(const struct copy *copy, int fd, struct place from, const struct stat *source,
                    struct place to);

static int copy_file(const struct copy *copy, struct place from, int flags, struct place to,
                     copy_fn *fn)
{
    const int fd = place_open(from, O_RDONLY | O_NONBLOCK | flags, 0);
    if (fd < 0)
        return fd;
    struct stat source;
    const int error = RETRYING(fstat(fd, &source)) == 0 ? fn(copy, fd, from, &source, to) : -errno;
    close(fd);
    return error;
}

static int copy_link(const struct copy *copy, struct place from, const struct stat *source,
                     struct place to)
{
    struct path link;
    const ssize_t length =
        RETRYING(readlinkat(from.base, from.text, link.text, sizeof link.text - 1));
    if (length < 0)
        return -errno;
    link.text[length] = '\0';
    if (RETRYING(symlinkat(link.text, to.base, to.text)) != 0)
        return -errno;
    if (!copy->is_move)
        return 0;
    const struct timespec times[] = {source->st_atim, source->st_mtim};
    int error = ERROR_OF(utimensat(to.base, to.text, times, AT_SYMLINK_NOFOLLOW));
    /* As with a file, an owner that we may not set is no error. */
    if (!is_trouble(error))
        error = ERROR_OF(
            fchownat(to.base, to.text, source->st_uid, source->st_gid, AT_SYMLINK_NOFOLLOW));
    return error == -EDQUOT ? error : only_trouble(error);
}

/* Copies anything but a directory to a new name. */
static int copy_leaf(const struct copy *copy, struct place from, const struct stat *source,
                     struct place to)
{
    if (S_ISREG(source->st_mode))
        return copy_file(copy, from, O_NOFOLLOW, to, make_copy);
    if (S_ISLNK(source->st_mode))
        return copy_link(copy, from, source, to);
    return refuse(copy->change, FLOOP_EINVAL, CAUSE_NOT_A_FILE);
}

static int name_unused(struct place beside, struct path *name)
{
    struct stat status;
    int error = 0;
    for (bool exists = true; exists && !error;) {
        error = name_temporary(beside.text, name);
        if (!error)
            error = place_find((struct place){beside.base, name->text}, &status,
                               AT_SYMLINK_NOFOLLOW, &exists);
    }
    return error;
}

static int add_to_fingerprint(struct walk *walk, struct place place, uint64_t *fingerprint,
                              struct file_change *change)
{
    struct stat status;
    const int error = place_stat(place, &status, AT_SYMLINK_NOFOLLOW);
    if (error)
        return error;
    if (place_is_mount(place))
        return refuse(change, -EBUSY, CAUSE_MOUNT_MOVED);
    /* It is a sum, since a directory may list its entries in another order next time. */
    *fingerprint += mix(mix(mix(1, (uint64_t)status.st_size), (uint64_t)status.st_ctim.tv_sec),
                        (uint64_t)status.st_ctim.tv_nsec);
    return S_ISDIR(status.st_mode) ? walk_enter(walk, place, true) : 0;
}

/* Stores a number that changes when anything in the file or the tree does. */
static int take_fingerprint(struct place top, uint64_t *fingerprint, struct file_change *change)
{
    struct walk walk = {0};
    *fingerprint = 0;
    int error = add_to_fingerprint(&walk, top, fingerprint, change);
    while (!error && walk.level) {
        if (*change->stopped)
            error = FLOOP_EABORTED;
        else if (walk_next(&walk))
            error = add_to_fingerprint(&walk, walk_entry(&walk), fingerprint, change);
        else
            error = walk_leave(&walk);
    }
    walk_end(&walk, change);
    return error;
}

/* Removing an original that has changed would lose what the copy lacks. */
static int check_unchanged(const struct copy *copy)
{
    uint64_t fingerprint;
    const int error = take_fingerprint(copy->original, &fingerprint, copy->change);
    if (error || fingerprint == copy->fingerprint)
        return error;
    return refuse(copy->change, -EBUSY, CAUSE_ORIGINAL_CHANGED);
}

/* Renames a hidden copy to `to`, or removes it if there has been an error or a stop. */
static int reveal(const struct copy *copy, struct place hidden, struct place to, int error)
{
    if (!error && copy->is_move)
        error = check_unchanged(copy);
    if (!error && *copy->change->stopped)
        error = FLOOP_EABORTED;
    if (!error)
        error = place_rename(hidden, to, copy->never_replaces);
    if (error)
        tree_remove(hidden, true, &(struct file_change){0});
    else
        copy->change->took_effect = true;
    return error;
}

/* Replaces the entry `to` itself, so a link there is not followed. */
static int replace_leaf(const struct copy *copy, struct place from, const struct stat *source,
                        struct place to)
{
    struct path name;
    const int error = name_unused(to, &name);
    const struct place hidden = {to.base, name.text};
    return error ? error : reveal(copy, hidden, to, copy_leaf(copy, from, source, hidden));
}

static int enter_both(struct copy *copy, struct place from, const struct stat *source,
                      struct place to)
{
    /* It stays private and writable until it is full. */
    if (RETRYING(mkdirat(to.base, to.text, S_IRWXU)) != 0 && errno != EEXIST)
        return -errno;
    const bool is_top = !copy->to.level;
    const int error = walk_enter(&copy->to, to, false);
    if (error)
        return error;
    if (is_top) {
        copy->from_top = *source;
        copy->to_top = *walk_directory(&copy->to);
    }
    if (is_same_file(source, &copy->to_top) ||
        is_same_file(walk_directory(&copy->to), &copy->from_top))
        return refuse(copy->change, FLOOP_EINVAL, CAUSE_COPY_INTO_ITSELF);
    return walk_enter(&copy->from, from, true);
}

static int leave_both(struct copy *copy)
{
    /* The mode is set last, since it may forbid going up. */
    const int made = place_open((struct place){copy->to.fd, "."}, O_RDONLY, 0);
    if (made < 0)
        return made;
    int error = walk_leave(&copy->to);
    const bool is_top = !copy->to.level;
    /* A directory that the copy was merged into keeps its own mode. */
    if (!error && copy->is_hidden)
        error = pass_on_mode(copy, made, (struct place){copy->from.fd, "."},
                             walk_directory(&copy->from));
    if (!error && !syncs_as_whole(copy))
        error = only_trouble(file_sync(made)); /* Not every file system can sync a directory. */
    else if (!error && is_top)
        error = file_system_sync(made);
    close(made);
    return error ? error : walk_leave(&copy->from);
}

static int copy_whole(struct copy *copy, struct place from, const struct stat *source,
                      struct place to);

/* NOLINTBEGIN(misc-no-recursion): a merge calls copy_whole for a new directory, and no deeper. */
static int copy_entry(struct copy *copy)
{
    const struct place from = walk_entry(&copy->from);
    const struct place to = {copy->to.fd, from.text};
    struct stat source;
    struct stat existing;
    copy->entries++;
    int error = place_stat(from, &source, AT_SYMLINK_NOFOLLOW);
    /* Nothing would ever finish or remove the copy of a save that is under way. */
    if (!copy->is_move && name_is_temporary(from.text) && (error || S_ISREG(source.st_mode)))
        return 0;
    if (error)
        return error;
    if (!S_ISDIR(source.st_mode))
        return (copy->is_hidden ? copy_leaf : replace_leaf)(copy, from, &source, to);
    bool exists = false;
    error = copy->is_hidden ? 0 : place_find(to, &existing, AT_SYMLINK_NOFOLLOW, &exists);
    if (error)
        return error;
    if (copy->is_hidden || exists)
        return enter_both(copy, from, &source, to);
    return copy_whole(&(struct copy){.change = copy->change}, from, &source, to);
}

static int copy_tree(struct copy *copy, struct place from, const struct stat *source,
                     struct place to)
{
    int error = enter_both(copy, from, source, to);
    while (!error && copy->from.level) {
        if (*copy->change->stopped)
            error = FLOOP_EABORTED;
        else
            error = walk_next(&copy->from) ? copy_entry(copy) : leave_both(copy);
    }
    walk_end(&copy->from, copy->change);
    walk_end(&copy->to, NULL);
    return error;
}

/* Builds the tree under a hidden name, so that it appears whole or not at all. */
static int copy_whole(struct copy *copy, struct place from, const struct stat *source,
                      struct place to)
{
    struct path name;
    const int error = name_unused(to, &name);
    const struct place hidden = {to.base, name.text};
    copy->is_hidden = true;
    return error ? error : reveal(copy, hidden, to, copy_tree(copy, from, source, hidden));
}
/* NOLINTEND(misc-no-recursion) */

/* The directory of `to` is held, so that the hidden copy is found again if that is renamed. */
static int copy_and_sync(struct copy *copy, struct place from, const struct stat *source,
                         struct place to, bool merges)
{
    int error = place_hold_directory(&to);
    if (error)
        return error;
    if (S_ISDIR(source->st_mode))
        error = (merges ? copy_tree : copy_whole)(copy, from, source, to);
    else
        error = replace_leaf(copy, from, source, to);
    const int trouble = error ? 0 : sync_directory(to);
    /* A crash might lose the copy, so the original must stay. */
    if (trouble && copy->is_move)
        error = refuse(copy->change, trouble, CAUSE_ORIGINAL_STAYS);
    close(to.base);
    return error;
}

/* True if `directory` is among those above the place, which need not exist. */
static bool lies_within(struct place place, const struct stat *directory)
{
    struct path above;
    struct stat status;
    struct stat below = {0};
    if (path_beside(place.text, ".", &above) != 0)
        return false;
    for (size_t end = strlen(above.text); end + sizeof "/.." <= PATH_MAX; end += strlen("/..")) {
        if (place_stat((struct place){place.base, above.text}, &status, 0) != 0 ||
            is_same_file(&status, &below))
            return false;
        if (is_same_file(&status, directory))
            return true;
        below = status;
        memcpy(above.text + end, "/..", sizeof "/..");
    }
    return false;
}

/* Stores a path to the directory that does not end in a link. */
static int look_inside(const char *directory, struct path *inside)
{
    return snprintf(inside->text, PATH_MAX, "%s/.", directory) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

static int copy_directory(struct copy *copy, struct place from, const struct stat *source,
                          struct place to, bool merges)
{
    struct path from_text;
    struct path to_text;
    int error = look_inside(from.text, &from_text);
    if (!error)
        error = (merges ? look_inside : path_trim)(to.text, &to_text);
    if (error)
        return error;
    from.text = from_text.text;
    to.text = to_text.text;
    if (lies_within(to, source))
        return refuse(copy->change, FLOOP_EINVAL, CAUSE_COPY_INTO_ITSELF);
    return copy_and_sync(copy, from, source, to, merges);
}

static int copy_place(struct place from, struct place to, const struct file_rules *rules,
                      struct file_change *change)
{
    struct copy copy = {.change = change, .never_replaces = rules->never_replace};
    struct stat source;
    struct stat existing;
    int error = *to.text ? place_stat(from, &source, 0) : -ENOENT;
    if (error)
        return error;
    if (S_ISDIR(source.st_mode) && !rules->recursive)
        return refuse(change, -EISDIR, CAUSE_NOT_RECURSIVE);
    if (!S_ISDIR(source.st_mode) && !S_ISREG(source.st_mode))
        return refuse(change, FLOOP_EINVAL, CAUSE_NOT_A_FILE);
    if (rules->never_replace && place_stat(to, &existing, AT_SYMLINK_NOFOLLOW) == 0)
        return -EEXIST;
    bool exists;
    error = place_find(to, &existing, 0, &exists);
    if (error || (exists && is_same_file(&source, &existing)))
        return error;
    if (S_ISREG(source.st_mode))
        return copy_file(&copy, from, 0, to, save_copy);
    if (exists && !S_ISDIR(existing.st_mode))
        return -ENOTDIR;
    return copy_directory(&copy, from, &source, to, exists);
}

int file_copy(const struct file_path *from, const struct file_path *to,
              const struct file_rules *rules, struct file_change *change)
{
    return copy_place(place_of(from), place_of(to), rules, change);
}

/* Finds, before any copying, what would keep the original from going. */
static int survey_original(struct copy *copy)
{
    const struct place from = copy->original;
    struct path parent;
    int error = take_fingerprint(from, &copy->fingerprint, copy->change);
    if (!error)
        error = path_beside(from.text, ".", &parent);
    return error ? error : ERROR_OF(faccessat(from.base, parent.text, W_OK, AT_EACCESS));
}

int move_by_copying(struct place from, const struct stat *source, struct place to,
                    bool never_replace, struct file_change *change)
{
    struct stat existing;
    bool exists;
    int error = place_find(to, &existing, AT_SYMLINK_NOFOLLOW, &exists);
    if (error)
        return error;
    if (exists) {
        if (never_replace)
            return -EEXIST;
        /* Two mounts may show one entry, and removing the source would then remove the copy. */
        if (is_same_file(source, &existing))
            return 0;
        if (S_ISDIR(source->st_mode) != S_ISDIR(existing.st_mode))
            return S_ISDIR(existing.st_mode) ? -EISDIR : -ENOTDIR;
    }
    struct copy copy = {
        .change = change, .never_replaces = never_replace, .is_move = true, .original = from};
    error = survey_original(&copy);
    if (!error)
        error = copy_and_sync(&copy, from, source, to, false);
    if (error)
        return error;
    /* It is too late to stop: the source would be left in part. */
    static const atomic_bool never;
    struct file_change removal = {.stopped = &never};
    error = tree_remove(from, false, &removal);
    memcpy(change->entry, removal.entry, sizeof change->entry);
    return error ? refuse(change, error, CAUSE_ORIGINAL_STAYS) : 0;
}
