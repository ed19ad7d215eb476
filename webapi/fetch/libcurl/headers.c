#include "webapi/fetch/libcurl/headers.h"

#include <stdlib.h>
#include <string.h>

#include "webapi/fetch/request.h"
#include "webapi/fetch/text.h"

static int append(struct curl_slist **list, const char *line)
{
    struct curl_slist *longer = line ? curl_slist_append(*list, line) : NULL;
    if (!longer)
        return fail_no_memory();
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

static int add_header(struct curl_slist **list, const char *line)
{
    const size_t length = strcspn(line, ":");
    const char *value = line + length + 1;
    return value[strspn(value, " \t")] ? append(list, line) : append_empty(list, line, length);
}

int headers_copy(struct curl_slist **list, struct curl_slist **proxy_list, const char *const *lines)
{
    for (size_t i = 0; lines && lines[i]; i++) {
        const bool is_for_proxy = header_is_named(lines[i], FLOOP_HEADERS("Proxy-Authorization"));
        if (add_header(is_for_proxy ? proxy_list : list, lines[i]) < 0)
            return floop_last_error();
    }

    /* These two lines turn off libcurl's defaults. It would label any body as a form, and wait for
     * the server's permission before sending a large one. */
    const int error = append(list, "Content-Type:");
    return error ? error : append(list, "Expect:");
}

bool headers_have(const struct curl_slist *list, const char *name)
{
    while (list && !header_is_named(list->data, FLOOP_HEADERS(name)))
        list = list->next;
    return list != NULL;
}

void headers_remove(struct curl_slist **list, const char *const *names)
{
    while (*list) {
        struct curl_slist *header = *list;
        if (header_is_named(header->data, names)) {
            *list = header->next;
            header->next = NULL;
            curl_slist_free_all(header);
        } else {
            list = &header->next;
        }
    }
}

size_t header_value_length(const struct curl_header *header)
{
    return strcspn(header->value, "\r\n");
}
