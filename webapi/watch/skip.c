#include "webapi/watch/skip.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/error.h>
#include <frameloop/extend.h>

/* These could never match, and are likely mistakes. */
static bool has_empty_or_dot_name(const char *pattern)
{
    pattern += *pattern == '/';
    do {
        const size_t length = strcspn(pattern, "/");
        if (length <= 2 && strncmp(pattern, "..", length) == 0)
            return true;
        pattern += length + (pattern[length] == '/');
    } while (*pattern);
    return false;
}

int skip_check(const char *const *patterns, const char *call)
{
    for (; patterns && *patterns; patterns++) {
        const char *pattern = *patterns;
        /* Git gives these a meaning, so we leave room to do the same. */
        if (*pattern == '!' || strpbrk(pattern, "[\\") || strstr(pattern, "**"))
            return floop_fail(FLOOP_EINVAL,
                              "%s: cannot skip \"%.200s\": the only wildcards are * and ?", call,
                              pattern);
        if (has_empty_or_dot_name(pattern))
            return floop_fail(FLOOP_EINVAL,
                              "%s: cannot skip \"%.200s\": a name in it is empty, \".\" or \"..\"",
                              call, pattern);
    }
    return 0;
}

char *skip_pack(const char *const *patterns)
{
    size_t size = 1;
    for (size_t i = 0; patterns && patterns[i]; i++)
        size += strlen(patterns[i]) + 1;
    char *packed = calloc(1, size);
    char *end = packed;
    for (; packed && patterns && *patterns; patterns++) {
        size_t length = strlen(*patterns);
        length -= (*patterns)[length - 1] == '/';
        end = (char *)memcpy(end, *patterns, length) + length + 1;
    }
    return packed;
}

/* Passes over one character of UTF-8. */
static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

static bool name_matches(const char *pattern, const char *end, const char *name)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (pattern < end && (*pattern == '?' || *pattern == *name)) {
            name = *pattern++ == '?' ? next_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = retry = next_character(retry);
        } else {
            return false;
        }
    }
    return pattern == end || (*pattern == '*' && pattern + 1 == end);
}

/* Compares names from the last to the first. */
static bool path_matches(const char *pattern, const struct node *parent, const char *name)
{
    const char *end = pattern + strlen(pattern);
    if (!strchr(pattern, '/'))
        return name_matches(pattern, end, name);
    pattern += *pattern == '/';
    for (;; name = parent->name, parent = parent->parent) {
        const char *start = end;
        while (start > pattern && start[-1] != '/')
            start--;
        if (!name_matches(start, end, name))
            return false;
        if (start == pattern || !parent->parent)
            return start == pattern && !parent->parent;
        end = start - 1;
    }
}

bool skip_matches(const char *packed, const struct node *parent, const char *name)
{
    for (; *packed; packed += strlen(packed) + 1) {
        if (path_matches(packed, parent, name))
            return true;
    }
    return false;
}
