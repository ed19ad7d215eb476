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

/* This is FNV-1a. */
static inline uint32_t text_hash(const char *text)
{
    uint32_t hash = 2166136261U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

#endif
