#include "webapi/fetch/paths.h"

#include <frameloop/frameloop.h>

#include "webapi/fetch/no_memory.h"
#include "webapi/fetch/text.h"
#include "webapi/fetch/windows/wide.h"

bool system_is_separator(char character)
{
    return character == '/' || character == '\\';
}

/* True for C:\name and \\server\name. Both C:name and \name depend on the working directory. */
static bool is_absolute(const char *path)
{
    if (system_is_separator(path[0]))
        return system_is_separator(path[1]);
    return path[0] && path[1] == ':' && system_is_separator(path[2]);
}

/* Stores the whole path, to free. Returns 0, or an error code. */
static int complete_path(const char *path, char **whole)
{
    wchar_t *wide = calloc(2, LONGEST_TEXT * sizeof *wide);
    if (!wide)
        return FLOOP_ENOMEM;
    wchar_t *full = wide + LONGEST_TEXT;
    const DWORD length =
        widen(path, wide, LONGEST_TEXT) ? GetFullPathNameW(wide, LONGEST_TEXT, full, NULL) : 0;
    const int error = length > 0 && length < LONGEST_TEXT ? narrow(full, whole) : FLOOP_EINVAL;
    free(wide);
    return error;
}

char *system_absolute_path(const char *path)
{
    char *whole = NULL;
    if (is_absolute(path))
        whole = text_copy(path, strlen(path));
    else if (complete_path(path, &whole) == FLOOP_EINVAL) {
        floop_fail(FLOOP_EINVAL, "\"%s\" is not a path in UTF-8", path);
        return NULL;
    }
    if (!whole)
        fail_no_memory();
    return whole;
}
