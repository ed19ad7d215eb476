#include "webapi/fetch/libcurl/url.h"

#include <stdlib.h>
#include <string.h>

#include <curl/curl.h>

#include "webapi/fetch/text.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* Each part escapes these, as well as controls, spaces and all that is not ASCII. */
static const char ESCAPED_IN_QUERY[] = "\"<>'";
static const char ESCAPED_IN_PATH[] = "\"<>^`{}";
static const char ESCAPED_IN_LOGIN[] = "\"<>^`{};=@[]|";

static const char SLASHES[] = "/\\";
static const char ENDS_OF_SEGMENT[] = "/\\?#";

char *url_trim(const char *text)
{
    while (*text && (unsigned char)*text <= ' ')
        text++;
    size_t length = strlen(text);
    while (length > 0 && (unsigned char)text[length - 1] <= ' ')
        length--;
    char *copy = text_copy(text, length);
    if (!copy)
        return NULL;
    char *end = copy;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\t')
            *end++ = text[i];
    *end = '\0';
    return copy;
}

/* The length includes the colon, and is 0 if there is no scheme. */
static size_t scheme_length(const char *text)
{
    const size_t length = strspn(text, LETTERS "0123456789+-.");
    return strspn(text, LETTERS) > 0 && text[length] == ':' ? length + 1 : 0;
}

bool url_has_scheme(const char *text)
{
    return scheme_length(text) > 0;
}

bool url_is_http(const char *text)
{
    return curl_strnequal(text, "http:", strlen("http:")) ||
           curl_strnequal(text, "https:", strlen("https:"));
}

/* Each put function writes at `out`, and returns the end of what it wrote. */
static char *put(char *out, const char *text, size_t length)
{
    memcpy(out, text, length);
    return out + length;
}

static char *put_lower_case(char *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        *out++ = text_lower(text[i]);
    return out;
}

static char *put_escaped(char *out, const char *text, size_t length, const char *escaped)
{
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (byte > ' ' && byte <= '~' && !strchr(escaped, byte))
            *out++ = text[i];
        else
            out = put(out, (const char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3);
    }
    return out;
}

/* Writes the login, host and port. The login ends at the last '@', so a password may contain one.
 */
static char *put_authority(char *out, const char *text, size_t length)
{
    size_t host = length;
    while (host > 0 && text[host - 1] != '@')
        host--;
    const size_t login = host > 0 ? host - 1 : 0;
    if (login > 1 || (login == 1 && text[0] != ':')) {
        out = put_escaped(out, text, login, ESCAPED_IN_LOGIN);
        *out++ = '@';
    }
    return put_lower_case(out, text + host, length - host);
}

/* Returns how many dots the segment is, escaped or not, or 0 if it has anything else. */
static size_t count_dots(const char *segment, size_t length)
{
    size_t dots = 0;
    for (size_t i = 0; i < length; dots++) {
        if (segment[i] == '.')
            i++;
        else if (curl_strnequal(segment + i, "%2e", 3))
            i += 3;
        else
            return 0;
    }
    return dots;
}

static char *drop_last_segment(const char *path, char *end)
{
    while (end > path && *--end != '/')
        continue;
    return end;
}

/* Adds the segments of `text` to the path that runs from `path` to `out`. */
static char *put_segments(const char *path, char *out, const char *text)
{
    for (bool is_last = false; !is_last;) {
        const size_t length = strcspn(text, ENDS_OF_SEGMENT);
        const size_t dots = count_dots(text, length);
        const bool is_name = dots != 1 && dots != 2;
        is_last = strspn(text + length, SLASHES) == 0;
        if (dots == 2)
            out = drop_last_segment(path, out);
        if (is_name || is_last)
            *out++ = '/';
        if (is_name)
            out = put_escaped(out, text, length, ESCAPED_IN_PATH);
        text += length + 1;
    }
    return out;
}

/* Writes what follows the scheme, up to the query, for a URL that names its host. */
static char *put_absolute(char *out, const char *text)
{
    text += strspn(text, SLASHES);
    const size_t length = strcspn(text, ENDS_OF_SEGMENT);
    out = put_authority(put(out, "//", 2), text, length);
    /* libcurl would skip another slash, and take the path's first segment for the missing host. */
    if (length == 0)
        return out;
    text += length;
    return put_segments(out, out, strspn(text, SLASHES) > 0 ? text + 1 : text);
}

/* The same for a relative URL. `base` starts after its scheme. */
static char *put_relative(char *out, const char *text, const char *base)
{
    if (*text == '\0' || *text == '#')
        return put(out, base, strlen(base));
    char *path = out + 2 + strcspn(base + 2, "/");
    out = put(out, base, strcspn(base, "?"));
    if (*text == '?')
        return out;
    if (strspn(text, SLASHES) > 0)
        return put_segments(path, path, text + 1);
    return put_segments(path, drop_last_segment(path, out), text);
}

char *url_resolve(const char *text, const char *base)
{
    char *url = malloc((base ? strlen(base) : 0) + (3 * strlen(text)) + sizeof "///");
    if (!url)
        return NULL;
    const size_t own_scheme = scheme_length(text);
    const char *scheme = own_scheme || !base ? text : base;
    const size_t length = scheme_length(scheme);
    char *out = put_lower_case(url, scheme, length);
    text += own_scheme;

    /* "http:page" is relative too, if the base has the same scheme. */
    if (base && curl_strnequal(base, scheme, length) && strspn(text, SLASHES) < 2)
        out = put_relative(out, text, base + length);
    else
        out = put_absolute(out, text);
    const char *query = text + strcspn(text, "?#");
    *put_escaped(out, query, strcspn(query, "#"), ESCAPED_IN_QUERY) = '\0';
    return url;
}
