#include "scheduler/platform/windows/files/link.h"

#include <stdlib.h>
#include <wchar.h>
#include <winioctl.h>

#include "scheduler/platform/common/file_causes.h"

enum {
    FLAGS_LENGTH = 2, /* A symbolic link has a ULONG of flags before its names. */
    RELATIVE_FLAG = 1
};

/* The driver kit's REPARSE_DATA_BUFFER, for the two kinds of link. Offsets and sizes count bytes.
 */
struct reparse_data {
    ULONG tag;
    USHORT size, reserved;
    USHORT target_offset, target_size, label_offset, label_size;
    wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
};

struct link {
    struct reparse_data data;
    DWORD size;
    struct path text; /* It is relative, or starts with \\?\. */
    bool is_relative;
};

static void link_free(struct link *link)
{
    if (link)
        path_free(&link->text);
    free(link);
}

static int find_text(struct link *link)
{
    const struct reparse_data *data = &link->data;
    const bool is_symbolic = data->tag == IO_REPARSE_TAG_SYMLINK;
    if (!is_symbolic && data->tag != IO_REPARSE_TAG_MOUNT_POINT)
        return -EINVAL;
    const size_t start = (is_symbolic ? FLAGS_LENGTH : 0) + data->target_offset / sizeof(wchar_t);
    const size_t length = data->target_size / sizeof(wchar_t);
    if (offsetof(struct reparse_data, names) + (start + length) * sizeof(wchar_t) > link->size)
        return -EINVAL;
    link->is_relative = is_symbolic && data->names[0] & RELATIVE_FLAG;
    const int error = path_append(&link->text, data->names + start, length);
    if (error || link->is_relative)
        return error;
    /* The kernel spells the prefix with two question marks. */
    if (wcsncmp(link->text.text, L"\\??\\", 4) != 0)
        return -EINVAL;
    link->text.text[1] = L'\\';
    return 0;
}

/* Free the link even if this fails. */
static int link_of_handle(HANDLE handle, struct link **read)
{
    struct link *link = *read = calloc(1, sizeof *link);
    if (!link)
        return -ENOMEM;
    if (!DeviceIoControl(handle, FSCTL_GET_REPARSE_POINT, NULL, 0, &link->data,
                         MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &link->size, NULL))
        return -EINVAL;
    return find_text(link);
}

static int link_at(const struct path *path, struct link **read)
{
    HANDLE handle;
    *read = NULL;
    int error = entry_open(path, FILE_READ_ATTRIBUTES, KEEP_LINK, &handle);
    if (error)
        return error;
    error = link_of_handle(handle, read);
    CloseHandle(handle);
    return error;
}

enum entry_kind reparse_point_kind(HANDLE handle, enum entry_kind plain)
{
    static const wchar_t volume[] = L"\\\\?\\Volume{";
    FILE_ATTRIBUTE_TAG_INFO info;
    if (!GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &info, sizeof info))
        return KIND_LINK; /* If in doubt, nothing goes through it. */
    if (!IsReparseTagNameSurrogate(info.ReparseTag))
        return plain;
    if (info.ReparseTag != IO_REPARSE_TAG_MOUNT_POINT)
        return KIND_LINK;
    /* A junction and a mount point differ only in what they name. */
    struct link *link = NULL;
    const bool is_junction = link_of_handle(handle, &link) == 0 &&
                             (wcsncmp(link->text.text, volume, wcslen(volume)) != 0 ||
                              link->text.length > path_root_length(&link->text));
    link_free(link);
    return is_junction ? KIND_LINK : KIND_MOUNT;
}

/* Windows applies a link's dots to the text of the path, and follows no link to do so. */
static int apply_relative(struct path *path, const wchar_t *text)
{
    path_ascend(path);
    if (*text == L'\\')
        path_cut(path, path_root_length(path));
    int error = 0;
    while (!error && *(text += wcsspn(text, L"\\"))) {
        const size_t length = wcscspn(text, L"\\");
        if (length > 2 || wcsncmp(text, L"..", length) != 0)
            error = path_descend(path, text, length);
        else if (length == 2)
            path_ascend(path);
        text += length;
    }
    return error;
}

int link_read(struct path *target, const struct path *link)
{
    struct link *read = NULL;
    *target = (struct path){0};
    int error = link_at(link, &read);
    if (!error && read->is_relative) {
        error = path_in_real_directory(target, link);
        if (!error)
            error = apply_relative(target, read->text.text);
    } else if (!error) {
        error = path_from_wide(target, read->text.text);
    }
    if (error)
        path_free(target);
    link_free(read);
    return error;
}

static int make_junction(const struct path *path, struct link *model)
{
    if (!CreateDirectoryW(path->text, NULL))
        return last_path_error(path);
    HANDLE handle;
    DWORD unused;
    int error = entry_open(path, GENERIC_WRITE, KEEP_LINK, &handle);
    if (error)
        return error;
    if (!DeviceIoControl(handle, FSCTL_SET_REPARSE_POINT, &model->data, model->size, NULL, 0,
                         &unused, NULL))
        error = last_path_error(path);
    CloseHandle(handle);
    return error;
}

static int make_symbolic_link(const struct path *path, const struct link *model, bool is_directory,
                              struct file_change *change)
{
    const DWORD kind = is_directory ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
    if (CreateSymbolicLinkW(path->text, model->text.text,
                            kind | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE))
        return 0;
    /* The first versions of Windows 10 refuse that flag. */
    if (GetLastError() == ERROR_INVALID_PARAMETER &&
        CreateSymbolicLinkW(path->text, model->text.text, kind))
        return 0;
    if (GetLastError() != ERROR_PRIVILEGE_NOT_HELD)
        return last_path_error(path);
    return refuse(change, -EPERM,
                  "making a symbolic link needs Developer Mode or an administrator");
}

int link_copy(const struct path *from, const struct disk_entry *entry, const struct path *to,
              struct file_change *change)
{
    struct link *link = NULL;
    int error = link_at(from, &link);
    if (error == -EINVAL)
        error = refuse(change, -ENOTSUP, "it is neither a symbolic link nor a junction of Windows");
    else if (!error && link->data.tag == IO_REPARSE_TAG_MOUNT_POINT)
        error = make_junction(to, link);
    else if (!error)
        error = make_symbolic_link(to, link, entry->basic.FileAttributes & FILE_ATTRIBUTE_DIRECTORY,
                                   change);
    link_free(link);
    return error;
}
