#include "webapi/fetch/headers.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/fetch.h>
#include <frameloop/frameloop.h>

#include "webapi/fetch/text.h"

bool is_token(const char *text, size_t length)
{
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                  "0123456789!#$%&'*+-.^_`|~";
    return length > 0 && strspn(text, allowed) >= length;
}

static bool is_named(const char *line, const char *const *names)
{
    const size_t length = strcspn(line, ":;");
    for (; *names; names++)
        if (strlen(*names) == length && curl_strnequal(line, *names, length))
            return true;
    return false;
}

static int append(struct curl_slist **list, const char *line)
{
    struct curl_slist *longer = line ? curl_slist_append(*list, line) : NULL;
    if (!longer)
        return floop_fail(FLOOP_ENOMEM, "no memory");
    *list = longer;
    return 0;
}

/* To libcurl, "Name:" means to leave the header out, and "Name;" to send it with no value. */
static int append_empty(struct curl_slist **list, const char *line, size_t name_length)
{
    char *empty = text_copy(line, name_length + 1);
    if (empty)
        empty[name_length] = ';';
    const int error = append(list, empty);
    free(empty);
    return error;
}

/* Error messages show only a header's name, since its value may be a secret. */
static int add_header(struct curl_slist **list, const char *line, size_t index)
{
    const size_t length = strcspn(line, ":");
    if (strpbrk(line, "\r\n"))
        return floop_fail(FLOOP_EINVAL, "headers[%zu] has a line break", index);
    if (line[length] != ':' || !is_token(line, length))
        return floop_fail(FLOOP_EINVAL, "headers[%zu] is not \"Name: value\"", index);
    if (is_named(line, FLOOP_HEADERS("Content-Length", "Transfer-Encoding")))
        return floop_fail(FLOOP_EINVAL, "%.*s follows from the body, and cannot be set",
                          (int)length, line);

    const char *value = line + length + 1;
    return value[strspn(value, " \t")] ? append(list, line) : append_empty(list, line, length);
}

int headers_copy(struct curl_slist **list, struct curl_slist **proxy_list, const char *const *lines)
{
    for (size_t i = 0; lines && lines[i]; i++) {
        const bool is_for_proxy = is_named(lines[i], FLOOP_HEADERS("Proxy-Authorization"));
        if (add_header(is_for_proxy ? proxy_list : list, lines[i], i) < 0)
            return floop_last_error();
    }

    /* These two lines turn off libcurl's defaults. It would label any body as a form, and wait for
     * the server's permission before sending a large one. */
    const int error = append(list, "Content-Type:");
    return error ? error : append(list, "Expect:");
}

bool headers_have(const struct curl_slist *list, const char *name)
{
    while (list && !is_named(list->data, FLOOP_HEADERS(name)))
        list = list->next;
    return list != NULL;
}

void headers_remove(struct curl_slist **list, const char *const *names)
{
    while (*list) {
        struct curl_slist *header = *list;
        if (is_named(header->data, names)) {
            *list = header->next;
            header->next = NULL;
            curl_slist_free_all(header);
        } else {
            list = &header->next;
        }
    }
}
