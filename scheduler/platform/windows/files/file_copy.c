#include "scheduler/platform/windows/files/file_copy.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "scheduler/base/list.h"
#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/common/file_hash.h"
#include "scheduler/platform/common/file_names.h"
#include "scheduler/platform/windows/files/contents.h"
#include "scheduler/platform/windows/files/file_tree.h"
#include "scheduler/platform/windows/files/file_write.h"
#include "scheduler/platform/windows/files/link.h"
#include "scheduler/platform/windows/files/naming.h"
#include "scheduler/platform/windows/files/patience.h"
#include "scheduler/platform/windows/files/rights.h"
#include "scheduler/platform/windows/wide.h"

enum {
    COPIED_ATTRIBUTES = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM |
                        FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | FILE_ATTRIBUTE_ARCHIVE
};

struct order {
    struct file_change *change;
    bool never_replaces;
    bool is_move;         /* Times are kept too. */
    uint64_t fingerprint; /* of what a move will remove, from before the copying */
};

/* A walk through the original, and the path in the copy that goes with it. */
struct copy {
    struct visitor visitor;
    const struct order *order;
    const struct disk_entry *top;
    size_t from_length, to_length;
    struct path to;
};

static int follow_walk(struct copy *copy, const struct path *from)
{
    const wchar_t *below = from->text + copy->from_length;
    below += *below == L'\\';
    path_cut(&copy->to, copy->to_length);
    return *below ? path_descend(&copy->to, below, wcslen(below)) : 0;
}

static int walk_both(const struct order *order, const struct path *from,
                     const struct disk_entry *source, const struct path *to, struct visitor visitor)
{
    struct copy copy = {visitor, order, source, from->length, .to_length = to->length};
    copy.visitor.change = order->change;
    int error = path_copy(&copy.to, to);
    copy.to.must_be_directory = false;
    if (!error)
        error = tree_walk(from, source, &copy.visitor);
    path_free(&copy.to);
    return error;
}

/* Nothing would ever finish or remove the copy of a save that is under way. */
static bool is_left_out(const struct copy *copy, const struct path *from,
                        const struct disk_entry *source)
{
    char *name = NULL;
    const bool is_unfinished =
        !copy->order->is_move && source->kind == KIND_FILE && from->length > copy->from_length &&
        utf8_from_wide(path_name(from), -1, &name) == 0 && name_is_temporary(name);
    free(name);
    return is_unfinished;
}

static void pass_on_attributes(const struct order *order, HANDLE made,
                               const struct disk_entry *source)
{
    FILE_BASIC_INFO basic = order->is_move ? source->basic : (FILE_BASIC_INFO){0};
    basic.ChangeTime.QuadPart = 0;
    basic.FileAttributes = source->basic.FileAttributes & COPIED_ATTRIBUTES;
    SetFileInformationByHandle(made, FileBasicInfo, &basic, sizeof basic);
}

static int open_original(const struct path *path, HANDLE *opened, struct file_change *change)
{
    const int error = open_to_read(path, change->stopped, opened);
    return error == -EBUSY ? refuse(change, error, CAUSE_HELD) : error;
}

static int make_file(const struct order *order, const struct path *from,
                     const struct disk_entry *source, const struct path *to)
{
    const atomic_bool *stopped = order->change->stopped;
    const DWORD attributes = source->basic.FileAttributes;
    HANDLE original;
    HANDLE made;
    int error = open_original(from, &original, order->change);
    if (error)
        return error;
    error =
        create_file_like(to, from, RIGHTS_IF_PRIVATE, attributes & FILE_ATTRIBUTE_ENCRYPTED, &made);
    if (!error) {
        error = pour(original, made, attributes & FILE_ATTRIBUTE_SPARSE_FILE, stopped);
        if (!error)
            copy_named_streams(from, to, stopped);
        pass_on_attributes(order, made, source);
        error = flush_and_close(made, error);
    }
    CloseHandle(original);
    return error;
}

/* Copies an entry to a new name that nobody looks at. */
static int make_entry(struct visitor *visitor, const struct path *from,
                      const struct disk_entry *source)
{
    struct copy *copy = CONTAINER_OF(visitor, struct copy, visitor);
    const int error = follow_walk(copy, from);
    if (error || is_left_out(copy, from, source))
        return error;
    if (holds_entries(source))
        return create_directory_like(&copy->to, from);
    if (source->kind == KIND_LINK)
        return link_copy(from, source, &copy->to, visitor->change);
    return source->kind == KIND_FILE ? make_file(copy->order, from, source, &copy->to)
                                     : refuse(visitor->change, FLOOP_EINVAL, CAUSE_NOT_A_FILE);
}

static int finish_directory(struct visitor *visitor, const struct path *from,
                            const struct disk_entry *source)
{
    struct copy *copy = CONTAINER_OF(visitor, struct copy, visitor);
    HANDLE made;
    const int error = follow_walk(copy, from);
    /* A volume's root is marked as hidden, which its copy should not be. */
    if (!error && *path_name(from) &&
        entry_open(&copy->to, FILE_WRITE_ATTRIBUTES, KEEP_LINK, &made) == 0) {
        pass_on_attributes(copy->order, made, source);
        CloseHandle(made);
    }
    return error;
}

struct survey {
    struct visitor visitor;
    uint64_t fingerprint;
};

static int add_to_fingerprint(struct visitor *visitor, const struct path *path,
                              const struct disk_entry *entry)
{
    (void)path;
    if (entry->kind == KIND_MOUNT)
        return refuse(visitor->change, -EBUSY, CAUSE_MOUNT_MOVED);
    /* It is a sum, since a directory may list its entries in another order next time. */
    CONTAINER_OF(visitor, struct survey, visitor)->fingerprint +=
        mix(mix(mix(1, entry->size), (uint64_t)entry->basic.LastWriteTime.QuadPart),
            (uint64_t)entry->basic.ChangeTime.QuadPart);
    return 0;
}

/* Stores a number that changes when anything in the file or the tree does. */
static int take_fingerprint(const struct path *top, uint64_t *fingerprint,
                            struct file_change *change)
{
    struct disk_entry entry;
    struct survey survey = {.visitor = {add_to_fingerprint, .change = change}};
    int error = entry_look(top, KEEP_LINK, &entry);
    if (!error)
        error = tree_walk(top, &entry, &survey.visitor);
    *fingerprint = survey.fingerprint;
    return error;
}

/* Removing an original that has changed would lose what the copy lacks. */
static int check_unchanged(const struct order *order, const struct path *original)
{
    uint64_t fingerprint;
    const int error = take_fingerprint(original, &fingerprint, order->change);
    if (error || fingerprint == order->fingerprint)
        return error;
    return refuse(order->change, -EBUSY, CAUSE_ORIGINAL_CHANGED);
}

static int name_unused(struct path *hidden, const struct path *beside)
{
    int error;
    while (!(error = path_temporary(hidden, beside)) &&
           entry_look(hidden, KEEP_LINK, &(struct disk_entry){0}) == 0)
        path_free(hidden);
    return error;
}

/* Builds the copy under a hidden name, so that it appears whole or not at all. It replaces the
 * entry `to` itself, so a link there is not followed. */
static int copy_whole(const struct order *order, const struct path *from,
                      const struct disk_entry *source, const struct path *to)
{
    struct path hidden;
    int error = name_unused(&hidden, to);
    if (error)
        return error;
    error = walk_both(order, from, source, &hidden,
                      (struct visitor){make_entry, .leave = finish_directory});
    if (!error && order->is_move)
        error = check_unchanged(order, from);
    if (!error && *order->change->stopped)
        error = FLOOP_EABORTED;
    if (!error)
        error = entry_rename(&hidden, to, order->never_replaces, order->change);
    if (error)
        tree_remove(&hidden, &(struct file_change){0});
    path_free(&hidden);
    return error;
}

static int merge_entry(struct visitor *visitor, const struct path *from,
                       const struct disk_entry *source)
{
    struct copy *copy = CONTAINER_OF(visitor, struct copy, visitor);
    struct disk_entry existing;
    int error = follow_walk(copy, from);
    if (error || is_left_out(copy, from, source))
        return error;
    if (holds_entries(source) && entry_look(&copy->to, KEEP_LINK, &existing) == 0) {
        if (is_same_entry(&existing, copy->top))
            return refuse(visitor->change, FLOOP_EINVAL, CAUSE_COPY_INTO_ITSELF);
        return holds_entries(&existing) ? 0 : -ENOTDIR;
    }
    error = copy_whole(copy->order, from, source, &copy->to);
    return error ? error : STAY_OUT;
}

static int copy_directory(const struct order *order, const struct path *from,
                          const struct disk_entry *source, const struct path *to, bool merges)
{
    struct path real = {0};
    int error = merges ? 0 : path_check_new_name(to, order->change);
    if (!error)
        error = (merges ? path_real : path_in_real_directory)(&real, to);
    if (!error && path_lies_within(&real, source))
        error = refuse(order->change, FLOOP_EINVAL, CAUSE_COPY_INTO_ITSELF);
    if (!error)
        error = merges
                    ? walk_both(order, from, source, &real, (struct visitor){.visit = merge_entry})
                    : copy_whole(order, from, source, &real);
    path_free(&real);
    return error;
}

static int copy_to_device(const struct path *from, const struct path *to,
                          struct file_change *change)
{
    HANDLE original;
    HANDLE device;
    int error = open_original(from, &original, change);
    if (error)
        return error;
    error = open_device_to_write(to, &device, change);
    if (!error) {
        change->took_effect = true;
        error = pour(original, device, false, change->stopped);
        CloseHandle(device);
    }
    CloseHandle(original);
    return error;
}

static int copy_file(const struct order *order, const struct path *from,
                     const struct disk_entry *source, const struct path *to)
{
    if (path_is_device(to))
        return copy_to_device(from, to, order->change);
    struct path target;
    int error = find_save_target(to, &target, &(struct disk_entry){0}, order->change);
    if (!error)
        error = copy_whole(order, from, source, &target);
    path_free(&target);
    return error;
}

static int copy_path(const struct path *from, const struct path *to, const struct file_rules *rules,
                     struct file_change *change)
{
    const struct order order = {change, .never_replaces = rules->never_replace};
    struct disk_entry source;
    struct disk_entry existing;
    const int error = entry_look(from, FOLLOW_LINK, &source);
    if (error)
        return error;
    if (source.kind == KIND_DIRECTORY && !rules->recursive)
        return refuse(change, -EISDIR, CAUSE_NOT_RECURSIVE);
    if (source.kind == KIND_DEVICE || path_is_device(from))
        return refuse(change, FLOOP_EINVAL, CAUSE_NOT_A_FILE);
    if (rules->never_replace && entry_look(to, KEEP_LINK, &existing) == 0)
        return -EEXIST;
    const bool exists = entry_look(to, FOLLOW_LINK, &existing) == 0;
    if (is_same_entry(&source, &existing))
        return 0;
    if (source.kind == KIND_FILE)
        return copy_file(&order, from, &source, to);
    if (path_is_device(to) || (exists && existing.kind != KIND_DIRECTORY))
        return -ENOTDIR;
    return copy_directory(&order, from, &source, to, exists);
}

int file_copy(const struct file_path *from, const struct file_path *to,
              const struct file_rules *rules, struct file_change *change)
{
    struct path source;
    struct path target = {0};
    int error = path_of(&source, from);
    if (!error)
        error = path_of(&target, to);
    if (!error)
        error = copy_path(&source, &target, rules, change);
    path_free(&source);
    path_free(&target);
    return error;
}

int move_by_copying(const struct path *from, const struct path *to, bool never_replace,
                    struct file_change *change)
{
    struct order order = {change, never_replace, .is_move = true};
    struct disk_entry source;
    struct path real = {0};
    int error = entry_look(from, KEEP_LINK, &source);
    if (!error)
        error = take_fingerprint(from, &order.fingerprint, change);
    if (!error)
        error = path_in_real_directory(&real, to);
    if (!error)
        error = copy_whole(&order, from, &source, &real);
    path_free(&real);
    if (error)
        return error;
    /* It is too late to stop: the source would be left in part. */
    struct file_change removal = {0};
    error = tree_remove(from, &removal);
    memcpy(change->entry, removal.entry, sizeof change->entry);
    return error ? refuse(change, error, CAUSE_ORIGINAL_STAYS) : 0;
}
