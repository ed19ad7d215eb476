#include "scheduler/platform/windows/files/path.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

#include "scheduler/platform/common/file_causes.h"
#include "scheduler/platform/common/file_names.h"
#include "scheduler/platform/windows/wide.h"

/* ntdll exports this, but no header of the SDK declares it. */
/* NOLINTNEXTLINE(readability-identifier-naming) */
NTSTATUS NTAPI RtlGetLastNtStatus(void);

#define DELETE_IS_PENDING ((NTSTATUS)0xC0000056)

enum {
    LONGEST_WHOLE_PATH = 32766,
    PREFIX_LENGTH = 4
};

static const wchar_t verbatim[] = L"\\\\?\\";
static const wchar_t verbatim_share[] = L"\\\\?\\UNC\\";
static const wchar_t device[] = L"\\\\.\\";

/* The working directory is remembered by its name. Holding it open would keep the directories above
 * it from being renamed. */
struct file_anchor {
    struct path whole;
};

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return _wcsnicmp(text, start, wcslen(start)) == 0;
}

void path_free(struct path *path)
{
    free(path->text);
    *path = (struct path){0};
}

static int free_if_failed(struct path *path, int error)
{
    if (error)
        path_free(path);
    return error;
}

static int make_room(struct path *path, size_t length)
{
    if (length > LONGEST_WHOLE_PATH)
        return -ENAMETOOLONG;
    if (path->text && length < path->room)
        return 0;
    const size_t room = length + MAX_PATH;
    wchar_t *grown = realloc(path->text, room * sizeof *grown);
    if (!grown)
        return -ENOMEM;
    path->text = grown;
    path->room = room;
    return 0;
}

void path_cut(struct path *path, size_t length)
{
    path->length = length;
    path->text[length] = L'\0';
}

int path_append(struct path *path, const wchar_t *text, size_t length)
{
    const int error = make_room(path, path->length + length);
    if (error)
        return error;
    wmemcpy(path->text + path->length, text, length);
    path_cut(path, path->length + length);
    return 0;
}

int path_descend(struct path *path, const wchar_t *name, size_t length)
{
    int error = make_room(path, path->length + 1 + length);
    if (!error && path->text[path->length - 1] != L'\\')
        error = path_append(path, L"\\", 1);
    return error ? error : path_append(path, name, length);
}

int path_copy(struct path *copy, const struct path *path)
{
    *copy = (struct path){.must_be_directory = path->must_be_directory,
                          .standard_stream = path->standard_stream};
    return free_if_failed(copy, path_append(copy, path->text, path->length));
}

size_t path_root_length(const struct path *path)
{
    const wchar_t *end = path->text + PREFIX_LENGTH;
    for (int names = starts_with(path->text, verbatim_share) ? 3 : 1; names > 0; names--) {
        end += wcscspn(end, L"\\");
        end += *end != L'\0';
    }
    return (size_t)(end - path->text);
}

const wchar_t *path_name(const struct path *path)
{
    return wcsrchr(path->text, L'\\') + 1;
}

bool path_ascend(struct path *path)
{
    const size_t root = path_root_length(path);
    if (path->length <= root)
        return false;
    const size_t start = (size_t)(path_name(path) - path->text);
    path_cut(path, start > root ? start - 1 : root);
    return true;
}

bool path_is_device(const struct path *path)
{
    return starts_with(path->text, device);
}

bool path_is_pipe(const struct path *path)
{
    return starts_with(path->text, L"\\\\.\\pipe\\");
}

/* Takes a whole path in any of Windows' forms. */
static int adopt_whole(struct path *path, const wchar_t *whole)
{
    const wchar_t *prefix = verbatim;
    if (starts_with(whole, verbatim) || starts_with(whole, device)) {
        /* Either prefix may lead to a file or to a device. Only a volume has names below it. */
        whole += PREFIX_LENGTH;
        if (!wcschr(whole, L'\\') || starts_with(whole, L"pipe\\"))
            prefix = device;
    } else if (starts_with(whole, L"\\\\")) {
        prefix = verbatim_share;
        whole += 2;
    }
    int error = path_append(path, prefix, wcslen(prefix));
    if (!error)
        error = path_append(path, whole, wcslen(whole));
    if (error || prefix == device)
        return error;
    const size_t root = path_root_length(path);
    while (path->length > root && path->text[path->length - 1] == L'\\')
        path_cut(path, path->length - 1);
    for (const wchar_t *name = path->text + root; *name; name += *name != L'\0') {
        const size_t length = wcscspn(name, L"\\");
        if (length > LONGEST_NAME)
            return -ENAMETOOLONG;
        name += length;
    }
    return path->length == root ? path_descend(path, L"", 0) : 0;
}

int path_from_wide(struct path *path, const wchar_t *given)
{
    *path = (struct path){0};
    if (!*given)
        return -ENOENT;
    if (starts_with(given, verbatim))
        return free_if_failed(path, adopt_whole(path, given));
    struct path whole = {0};
    int error = 0;
    /* Another thread may change the working directory, and so the length, between two tries. */
    for (size_t length = wcslen(given); !(error = make_room(&whole, length));) {
        length = GetFullPathNameW(given, (DWORD)whole.room, whole.text, NULL);
        if (length < whole.room) {
            error = length ? adopt_whole(path, whole.text) : last_windows_error();
            break;
        }
    }
    path_free(&whole);
    return free_if_failed(path, error);
}

/* POSIX's names for these devices work here too, so that one program can run on both. */
static bool is_posix_device(const char *given, DWORD *standard_stream)
{
    static const struct {
        const char *name;
        DWORD stream;
    } devices[] = {{"/dev/null", 0},
                   {"/dev/stdin", STD_INPUT_HANDLE},
                   {"/dev/stdout", STD_OUTPUT_HANDLE},
                   {"/dev/stderr", STD_ERROR_HANDLE}};
    for (size_t i = 0; i < ARRAYSIZE(devices); i++) {
        if (strcmp(given, devices[i].name) == 0) {
            *standard_stream = devices[i].stream;
            return true;
        }
    }
    return false;
}

int path_from_text(struct path *path, const char *given)
{
    *path = (struct path){0};
    if (is_posix_device(given, &path->standard_stream))
        return free_if_failed(path, adopt_whole(path, L"\\\\.\\NUL"));
    wchar_t *wide = NULL;
    int error = wide_from_utf8(given, &wide);
    if (error)
        return error;
    const wchar_t *name = wide;
    for (wchar_t *slash = wide; (slash = wcspbrk(slash, L"/\\")); name = slash)
        *slash++ = L'\\';
    error = path_from_wide(path, wide);
    path->must_be_directory = !error && !name[wcsspn(name, L".")];
    free(wide);
    return error;
}

int path_of(struct path *path, const struct file_path *from)
{
    return from->anchor ? path_copy(path, &from->anchor->whole) : path_from_text(path, from->given);
}

int path_of_handle(struct path *path, HANDLE handle)
{
    *path = (struct path){0};
    int error = 0;
    for (size_t length = 0; !(error = make_room(path, length));) {
        length = GetFinalPathNameByHandleW(handle, path->text, (DWORD)path->room, VOLUME_NAME_DOS);
        if (length == 0)
            return free_if_failed(path, last_windows_error());
        if (length < path->room) {
            path->length = length;
            break;
        }
    }
    if (!error && path->length == path_root_length(path))
        error = path_descend(path, L"", 0);
    return free_if_failed(path, error);
}

int file_path_pin(struct file_path *path, const char *given)
{
    *path = (struct file_path){.given = given};
    struct file_anchor *anchor = malloc(sizeof *anchor);
    const int error = anchor ? path_from_text(&anchor->whole, given) : -ENOMEM;
    if (error)
        free(anchor);
    else
        path->anchor = anchor;
    return error;
}

void file_path_release(struct file_path *path)
{
    if (path->anchor)
        path_free(&path->anchor->whole);
    free(path->anchor);
    path->anchor = NULL;
}

int path_temporary(struct path *temporary, const struct path *target)
{
    wchar_t *name = NULL;
    int error = path_copy(temporary, target);
    if (!error)
        error = wide_from_utf8(next_temporary_name().text, &name);
    if (!error) {
        temporary->must_be_directory = false;
        path_ascend(temporary);
        error = path_descend(temporary, name, wcslen(name));
    }
    free(name);
    return free_if_failed(temporary, error);
}

int compare_without_case(const wchar_t *one, int one_length, const wchar_t *other, int other_length)
{
    return CompareStringOrdinal(one, one_length, other, other_length, TRUE) - CSTR_EQUAL;
}

static bool leads_through_file(const struct path *path)
{
    struct path above;
    DWORD attributes = INVALID_FILE_ATTRIBUTES;
    if (path_is_device(path) || path_copy(&above, path) != 0)
        return false;
    while (attributes == INVALID_FILE_ATTRIBUTES && path_ascend(&above))
        attributes = GetFileAttributesW(above.text);
    path_free(&above);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

int last_path_error(const struct path *path)
{
    const DWORD number = GetLastError();
    switch (number) {
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_DIRECTORY:
        return leads_through_file(path) ? -ENOTDIR : -ENOENT;
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING:
    case ERROR_NOT_READY:
        return -ENOENT;
    case ERROR_ACCESS_DENIED:
        /* A removed file keeps its name until its last handle closes, but cannot be opened. */
        return RtlGetLastNtStatus() == DELETE_IS_PENDING ? -ENOENT : -EACCES;
    case ERROR_USER_MAPPED_FILE:
        return -EBUSY;
    case ERROR_INVALID_FUNCTION:
    case ERROR_NOT_SUPPORTED:
        return -ENOTSUP;
    default:
        return error_from_windows(number);
    }
}

int path_check_new_name(const struct path *path, struct file_change *change)
{
    /* A colon would be accepted, but would name a hidden stream of another file. */
    for (const wchar_t *at = path_name(path); *at; at++) {
        if (*at < L' ' || wcschr(L"<>:\"|?*", *at))
            return refuse(change, FLOOP_EINVAL,
                          "Windows allows none of <>:\"|?* and no control character in a name");
    }
    return 0;
}
