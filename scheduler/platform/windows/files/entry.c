#include "scheduler/platform/windows/files/entry.h"

#include <string.h>
#include <wchar.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/windows/files/link.h"

int entry_open(const struct path *path, DWORD access, DWORD flags, HANDLE *opened)
{
    /* Without this flag, no directory can be opened. */
    *opened = CreateFileW(path->text, access, SHARE_ALL, NULL, OPEN_EXISTING,
                          flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return *opened == INVALID_HANDLE_VALUE ? last_path_error(path) : 0;
}

int device_open(const struct path *path, DWORD access, HANDLE *opened)
{
    if (!path->standard_stream) {
        /* The server of a pipe may learn who we are, but may not act in our name. */
        *opened = CreateFileW(path->text, access, SHARE_ALL, NULL, OPEN_EXISTING,
                              SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
        return *opened == INVALID_HANDLE_VALUE ? last_path_error(path) : 0;
    }
    HANDLE process = GetCurrentProcess();
    HANDLE held = GetStdHandle(path->standard_stream);
    const bool is_open =
        held && held != INVALID_HANDLE_VALUE &&
        DuplicateHandle(process, held, process, opened, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return is_open ? 0 : -EBADF;
}

bool handle_is_console(HANDLE handle)
{
    /* A console's handle that is open only for writing is denied its mode. Others are invalid. */
    DWORD mode;
    return GetFileType(handle) == FILE_TYPE_CHAR &&
           (GetConsoleMode(handle, &mode) || GetLastError() == ERROR_ACCESS_DENIED);
}

/* A file system that cannot tell files apart gives them all zeros, or all ones. */
static struct file_identity identity_of(HANDLE handle)
{
    FILE_ID_INFO id;
    BY_HANDLE_FILE_INFORMATION short_id;
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &id, sizeof id)) {
        uint64_t halves[2];
        memcpy(halves, &id.FileId, sizeof halves);
        if ((halves[0] & halves[1]) == UINT64_MAX)
            halves[0] = halves[1] = 0;
        return (struct file_identity){id.VolumeSerialNumber, halves[0], halves[1]};
    }
    if (!GetFileInformationByHandle(handle, &short_id))
        return (struct file_identity){0};
    const uint64_t number = (uint64_t)short_id.nFileIndexHigh << 32 | short_id.nFileIndexLow;
    return (struct file_identity){.volume = short_id.dwVolumeSerialNumber,
                                  .number = number == UINT64_MAX ? 0 : number};
}

int entry_of_handle(HANDLE handle, struct disk_entry *entry)
{
    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO standard;
    *entry = (struct disk_entry){0};
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        entry->kind = KIND_DEVICE;
        return 0;
    }
    if (!GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof basic) ||
        !GetFileInformationByHandleEx(handle, FileStandardInfo, &standard, sizeof standard))
        return last_windows_error();
    *entry = (struct disk_entry){standard.Directory ? KIND_DIRECTORY : KIND_FILE, basic,
                                 (uint64_t)standard.EndOfFile.QuadPart, identity_of(handle)};
    return 0;
}

/* Opening a pipe would use up a connection of its server. */
static int look_at_device(const struct path *path, struct disk_entry *entry)
{
    int error = 0;
    if (path_is_pipe(path)) {
        error = WaitNamedPipeW(path->text, 1) ? 0 : last_path_error(path);
    } else {
        HANDLE handle;
        error = device_open(path, 0, &handle);
        if (!error) {
            error = path->standard_stream ? entry_of_handle(handle, entry) : 0;
            CloseHandle(handle);
        }
    }
    if (error == -ENOENT || error == -EBADF)
        return error;
    if (entry->kind == KIND_MISSING)
        entry->kind = KIND_DEVICE;
    return 0;
}

static enum entry_kind kind_of_itself(const struct path *path, HANDLE handle,
                                      const struct disk_entry *entry)
{
    if (entry->basic.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return reparse_point_kind(handle, entry->kind);
    if (entry->kind != KIND_DIRECTORY)
        return entry->kind;
    /* Wine opens what a Unix link leads to, whatever we ask, and shows the link only here. */
    const DWORD attributes = GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT
               ? KIND_MOUNT
               : KIND_DIRECTORY;
}

int entry_look(const struct path *path, enum link_rule rule, struct disk_entry *entry)
{
    *entry = (struct disk_entry){0};
    if (path_is_device(path))
        return look_at_device(path, entry);
    HANDLE handle;
    int error = entry_open(path, FILE_READ_ATTRIBUTES, rule, &handle);
    if (error)
        return error;
    error = entry_of_handle(handle, entry);
    if (!error && rule == KEEP_LINK)
        entry->kind = kind_of_itself(path, handle, entry);
    CloseHandle(handle);
    if (error || !path->must_be_directory || holds_entries(entry))
        return error;
    *entry = (struct disk_entry){0};
    return -ENOTDIR;
}

bool is_same_entry(const struct disk_entry *one, const struct disk_entry *other)
{
    return (one->identity.number || one->identity.birth) &&
           memcmp(&one->identity, &other->identity, sizeof one->identity) == 0;
}

int path_real(struct path *real, const struct path *path)
{
    HANDLE handle;
    *real = (struct path){0};
    int error = entry_open(path, FILE_READ_ATTRIBUTES, FOLLOW_LINK, &handle);
    if (error)
        return error;
    error = path_of_handle(real, handle);
    CloseHandle(handle);
    return error ? path_copy(real, path) : 0;
}

int path_in_real_directory(struct path *real, const struct path *path)
{
    struct path directory;
    *real = (struct path){0};
    int error = path_copy(&directory, path);
    if (error)
        return error;
    path_ascend(&directory);
    /* A drop box may be written to, but not looked at. */
    error = path_real(real, &directory);
    if (error == -EACCES)
        error = path_copy(real, &directory);
    if (!error)
        error = path_descend(real, path_name(path), wcslen(path_name(path)));
    if (error)
        path_free(real);
    path_free(&directory);
    return error;
}

bool path_lies_within(const struct path *path, const struct disk_entry *directory)
{
    struct path above;
    struct disk_entry entry;
    if (path_in_real_directory(&above, path) != 0)
        return false;
    bool is_within = false;
    while (!is_within && path_ascend(&above))
        is_within =
            entry_look(&above, FOLLOW_LINK, &entry) == 0 && is_same_entry(&entry, directory);
    path_free(&above);
    return is_within;
}

int path_check_is_entry(const struct path *path, const char *given, struct file_change *change)
{
    if (path_is_device(path))
        return refuse(change, FLOOP_EINVAL, CAUSE_NOT_A_FILE);
    /* Windows drops a last name of dots and spaces, and takes "C:" for a working directory. */
    const char *start = given[0] && given[1] == ':' ? given + 2 : given;
    const char *end = start + strlen(start);
    while (end > start && strchr("/\\", end[-1]))
        end--;
    while (end > start && strchr(". ", end[-1]))
        end--;
    if (end == start || strchr("/\\", end[-1]) || !*path_name(path))
        return refuse(change, FLOOP_EINVAL, CAUSE_NOT_AN_ENTRY);
    return 0;
}
