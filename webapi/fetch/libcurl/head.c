#include "webapi/fetch/libcurl/head.h"

#include <string.h>

#include <curl/curl.h>

struct span {
    const char *start;
    size_t size;
};

/* If the text starts with `prefix`, in any case, this skips that and returns true. */
static bool skip(struct span *text, const char *prefix)
{
    const size_t size = strlen(prefix);
    if (text->size < size || !curl_strnequal(text->start, prefix, size))
        return false;
    *text = (struct span){text->start + size, text->size - size};
    return true;
}

static bool is_separator(char c)
{
    return c == ',' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Takes the next item from a list with commas. Returns false at the list's end. */
static bool next_item(struct span *list, struct span *item)
{
    const char *end = list->start + list->size;
    const char *start = list->start;
    while (start < end && is_separator(*start))
        start++;
    const char *rest = start;
    while (rest < end && !is_separator(*rest))
        rest++;
    *item = (struct span){start, (size_t)(rest - start)};
    *list = (struct span){rest, (size_t)(end - rest)};
    return item->size > 0;
}

static bool is(struct span item, const char *word)
{
    return skip(&item, word) && item.size == 0;
}

static enum coding coding_of(struct span encoding)
{
    if (is(encoding, "gzip") || is(encoding, "x-gzip"))
        return CODING_GZIP;
    if (is(encoding, "deflate"))
        return CODING_DEFLATE;
    return is(encoding, "identity") || is(encoding, "none") ? CODING_NONE : CODING_OTHER;
}

static bool can_decode(struct span encoding)
{
    const int features = curl_version_info(CURLVERSION_NOW)->features;
    if (is(encoding, "br"))
        return features & CURL_VERSION_BROTLI;
    if (is(encoding, "zstd"))
        return features & CURL_VERSION_ZSTD;
    const enum coding coding = coding_of(encoding);
    return coding == CODING_NONE || (coding != CODING_OTHER && features & CURL_VERSION_LIBZ);
}

static void add_encoding(struct head *head, struct span encoding)
{
    const enum coding coding = coding_of(encoding);
    if (coding != CODING_NONE)
        head->coding = head->coding == CODING_NONE ? coding : CODING_OTHER;
    head->has_unknown_encoding |= !can_decode(encoding);
}

static void add_length(struct head *head, struct span digits)
{
    uint64_t length = 0;
    for (size_t i = 0; i < digits.size; i++) {
        const unsigned digit = (unsigned)(digits.start[i] - '0');
        if (digit > 9)
            return;
        length = length > (UINT64_MAX - digit) / 10 ? UINT64_MAX : (10 * length) + digit;
    }
    if (head->has_length && head->length != length)
        head->lengths_differ = true;
    head->has_length = true;
    head->length = length;
}

void head_add_line(struct head *head, const char *line, size_t size)
{
    struct span text = {line, size};
    struct span item;
    if (skip(&text, "HTTP/")) {
        *head = (struct head){0};
    } else if (head->is_whole) {
        return; /* This is a trailer, which has no say about the body before it. */
    } else if (skip(&text, "\r") || skip(&text, "\n")) {
        head->is_whole = true;
    } else if (skip(&text, "Content-Length:")) {
        while (next_item(&text, &item))
            add_length(head, item);
    } else if (skip(&text, "Content-Encoding:")) {
        while (next_item(&text, &item))
            add_encoding(head, item);
    } else if (skip(&text, "Transfer-Encoding:")) {
        while (next_item(&text, &item))
            head->has_transfer_encoding |= !is(item, "identity");
    }
}

bool head_gives_length(const struct head *head)
{
    return head->has_length && !head->has_transfer_encoding;
}
