/* Small tools for text. C11 has neither strdup nor strndup. */
#ifndef WEBAPI_FETCH_TEXT_H
#define WEBAPI_FETCH_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Returns the first `length` bytes of `text` as a string to free, or NULL if there is no memory. */
static inline char *text_copy(const char *text, size_t length)
{
    char *copy = malloc(length + 1);
    if (!copy)
        return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

static inline bool text_is_ascii(const char *text)
{
    while (*text && (unsigned char)*text <= '~')
        text++;
    return *text == '\0';
}

static inline char text_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Compares up to `length` bytes, whatever the locale is. */
static inline bool text_matches_in_any_case(const char *a, const char *b, size_t length)
{
    for (; length > 0 && text_lower(*a) == text_lower(*b); a++, b++, length--)
        if (*a == '\0')
            return true;
    return length == 0;
}

static inline bool text_equals_in_any_case(const char *a, const char *b)
{
    return text_matches_in_any_case(a, b, SIZE_MAX);
}

/* This is FNV-1a. */
static inline uint32_t text_hash(const char *text)
{
    uint32_t hash = 2166136261U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

#endif
