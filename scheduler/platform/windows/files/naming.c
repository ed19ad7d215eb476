#include "scheduler/platform/windows/files/naming.h"

#include <stdlib.h>
#include <wchar.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/windows/files/listeners.h"
#include "scheduler/platform/windows/files/patience.h"

/* Windows 10 has these, but MinGW's headers do not all declare them. */
enum {
    DISPOSITION_WITH_FLAGS = 21, /* FileDispositionInfoEx */
    DISPOSITION_DELETE = 0x1,
    DISPOSITION_AT_ONCE = 0x2,
    DISPOSITION_EVEN_READ_ONLY = 0x10,
    RENAME_WITH_FLAGS = 22, /* FileRenameInfoEx */
    RENAME_REPLACES = 0x1,
    RENAME_EVEN_IF_OPEN = 0x2,
    FILE_SYSTEM_LIMITATION = 665 /* an error number */
};

/* Only NTFS can remove or replace an open file at once, as POSIX does. */
static bool lacks_posix_rules(void)
{
    const DWORD number = GetLastError();
    return number == ERROR_INVALID_PARAMETER || number == ERROR_INVALID_FUNCTION ||
           number == ERROR_NOT_SUPPORTED || number == FILE_SYSTEM_LIMITATION;
}

/* Returns the attributes that a read-only entry had, or else 0. */
static DWORD make_writable(const struct path *path)
{
    const DWORD attributes = GetFileAttributesW(path->text);
    const bool is_changed =
        attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY &&
        SetFileAttributesW(path->text,
                           (attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY) | FILE_ATTRIBUTE_NORMAL);
    return is_changed ? attributes : 0;
}

static int mark_for_removal(HANDLE handle, const struct path *path)
{
    ULONG flags = DISPOSITION_DELETE | DISPOSITION_AT_ONCE | DISPOSITION_EVEN_READ_ONLY;
    if (SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)DISPOSITION_WITH_FLAGS,
                                   &flags, sizeof flags))
        return 0;
    if (!lacks_posix_rules())
        return last_path_error(path);
    const DWORD attributes = make_writable(path);
    FILE_DISPOSITION_INFO at_last_close = {TRUE};
    if (SetFileInformationByHandle(handle, FileDispositionInfo, &at_last_close,
                                   sizeof at_last_close))
        return 0;
    const int error = last_path_error(path);
    if (attributes)
        SetFileAttributesW(path->text, attributes);
    return error;
}

int entry_unlink_now(const struct path *path)
{
    HANDLE handle;
    struct disk_entry entry;
    int error = entry_open(path, DELETE | FILE_READ_ATTRIBUTES, KEEP_LINK, &handle);
    if (error)
        return error;
    entry_of_handle(handle, &entry);
    error = mark_for_removal(handle, path);
    CloseHandle(handle);
    if (!error && entry.kind == KIND_DIRECTORY)
        listeners_let_go(&entry);
    return error;
}

int entry_unlink(const struct path *path, bool was_emptied, struct file_change *change)
{
    struct patience patience = {.stopped = change->stopped};
    int error;
    do
        error = entry_unlink_now(path);
    while ((error == -EBUSY || (error == -ENOTEMPTY && was_emptied)) &&
           patience_wait(&patience, &error));
    change->took_effect |= !error;
    return error == -EBUSY ? refuse(change, error, CAUSE_HELD) : error;
}

static int set_name(HANDLE handle, const struct path *to, bool replaces)
{
    const size_t size = sizeof(FILE_RENAME_INFO) + to->length * sizeof(wchar_t);
    FILE_RENAME_INFO *info = calloc(1, size);
    if (!info)
        return -ENOMEM;
    info->FileNameLength = (DWORD)(to->length * sizeof(wchar_t));
    wmemcpy((wchar_t *)((char *)info + offsetof(FILE_RENAME_INFO, FileName)), to->text, to->length);
    /* The flags share their place with ReplaceIfExists, which is their lowest byte. */
    info->ReplaceIfExists = replaces ? RENAME_REPLACES | RENAME_EVEN_IF_OPEN : 0;
    bool is_done = SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS,
                                              info, (DWORD)size);
    if (!is_done && lacks_posix_rules()) {
        info->ReplaceIfExists = replaces;
        is_done = SetFileInformationByHandle(handle, FileRenameInfo, info, (DWORD)size);
    }
    const int error = is_done ? 0 : last_path_error(to);
    free(info);
    return error;
}

/* Windows denies access both for a lack of rights and for an open file. This tells them apart. */
static bool is_open_elsewhere(const struct path *path)
{
    HANDLE handle = CreateFileW(path->text, DELETE, 0, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | KEEP_LINK, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(handle);
    return false;
}

static int replace_once(HANDLE handle, const struct disk_entry *source, const struct path *to,
                        const struct disk_entry *existing)
{
    const DWORD attributes = make_writable(to);
    int error = set_name(handle, to, true);
    /* Most file systems cannot replace a directory, or a link to one, in one step. */
    if ((error == -EACCES || error == -EEXIST) &&
        existing->basic.FileAttributes & FILE_ATTRIBUTE_DIRECTORY &&
        existing->identity.volume == source->identity.volume) {
        error = entry_unlink_now(to);
        if (!error)
            error = set_name(handle, to, false);
    }
    if (error && attributes)
        SetFileAttributesW(to->text, attributes);
    return error == -EACCES && is_open_elsewhere(to) ? -EBUSY : error;
}

static int rename_once(const struct path *from, const struct disk_entry *source,
                       const struct path *to, const struct disk_entry *existing, bool never_replace)
{
    HANDLE handle;
    /* Writing through puts the new name on disk before the call returns. */
    int error = entry_open(from, DELETE, KEEP_LINK | FILE_FLAG_WRITE_THROUGH, &handle);
    if (error)
        return error;
    error = existing->kind == KIND_MISSING ? set_name(handle, to, !never_replace)
                                           : replace_once(handle, source, to, existing);
    CloseHandle(handle);
    return error;
}

static int check_replacement(const struct disk_entry *source, const struct disk_entry *existing,
                             bool never_replace, struct file_change *change)
{
    if (existing->kind != KIND_MISSING && never_replace)
        return -EEXIST;
    if (source->kind == KIND_MOUNT || existing->kind == KIND_MOUNT)
        return refuse(change, -EBUSY, CAUSE_MOUNT_MOVED);
    if (existing->kind == KIND_MISSING || holds_entries(source) == holds_entries(existing))
        return 0;
    return holds_entries(existing) ? -EISDIR : -ENOTDIR;
}

static bool differ_only_in_case(const struct path *one, const struct path *other)
{
    return compare_without_case(one->text, -1, other->text, -1) == 0 &&
           wcscmp(path_name(one), path_name(other)) != 0;
}

int entry_rename(const struct path *from, const struct path *to, bool never_replace,
                 struct file_change *change)
{
    struct disk_entry source;
    struct disk_entry existing;
    int error = entry_look(from, KEEP_LINK, &source);
    if (error)
        return error;
    error = entry_look(to, KEEP_LINK, &existing);
    if (error && error != -ENOENT)
        return error;
    if (to->must_be_directory && !holds_entries(&source))
        return -ENOTDIR;
    if (is_same_entry(&source, &existing)) {
        if (!differ_only_in_case(from, to))
            return never_replace ? -EEXIST : 0;
        existing.kind = KIND_MISSING;
        never_replace = true;
    }
    error = check_replacement(&source, &existing, never_replace, change);
    if (error)
        return error;
    if (holds_entries(&source) && path_lies_within(to, &source))
        return refuse(change, FLOOP_EINVAL, CAUSE_MOVE_INTO_ITSELF);
    struct patience patience = {.stopped = change->stopped};
    do
        error = rename_once(from, &source, to, &existing, never_replace);
    while ((error == -EBUSY || error == -EACCES) && patience_wait(&patience, &error));
    change->took_effect |= !error;
    if (error == -EACCES && holds_entries(&source))
        return refuse(change, error, "permission denied, or something in the directory is open");
    return error == -EBUSY ? refuse(change, error, CAUSE_HELD) : error;
}
