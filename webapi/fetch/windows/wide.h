/* Converts between UTF-8 and the UTF-16 that Windows takes. */
#ifndef WEBAPI_FETCH_WINDOWS_WIDE_H
#define WEBAPI_FETCH_WINDOWS_WIDE_H

#include <stdlib.h>

#include <windows.h>

#include <frameloop/error.h>

enum {
    LONGEST_TEXT = 32768 /* Neither a path nor a variable can have more characters. */
};

/* Returns false if the text is not UTF-8, or needs more than `room` characters. */
static inline bool widen(const char *text, wchar_t *wide, int room)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, room) > 0;
}

/* Stores a string to free. Returns 0, FLOOP_ENOMEM, or FLOOP_EINVAL if `wide` is not UTF-16. */
static inline int narrow(const wchar_t *wide, char **text)
{
    const int size =
        WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, NULL, 0, NULL, NULL);
    if (size <= 0)
        return FLOOP_EINVAL;
    *text = malloc((size_t)size);
    if (!*text)
        return FLOOP_ENOMEM;
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, *text, size, NULL, NULL);
    return 0;
}

#endif
