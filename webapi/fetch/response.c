#include "webapi/fetch/response.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

#include "webapi/fetch/text.h"

/* A body up to this size is copied into the response, where the checked mode sees a late read. */
enum {
    LARGEST_INNER_BODY = 256 << 10
};

/* A response is one allocation, apart from a large body. The array of headers is followed by their
 * text, by the URL, and then by a small body. */
struct response {
    floop_response public;
    struct body large_body;
    floop_header headers[];
};

static const char *store(char **space, const char *text, size_t length)
{
    char *copy = memcpy(*space, text, length);
    copy[length] = '\0';
    *space += length + 1;
    return copy;
}

static size_t align_for_any_type(size_t offset)
{
    return (offset + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

static void free_body(void *response)
{
    body_free(&((struct response *)response)->large_body);
}

floop_result response_create(const struct request *request, struct exchange *exchange)
{
    struct body *body = request->is_streamed ? &(struct body){0} : exchange_body(exchange);
    size_t count = 0;
    size_t text_size = strlen(request->shown_url) + 1;
    for (struct header_cursor header = {0}; exchange_next_header(exchange, &header); count++)
        text_size += strlen(header.name) + 1 + header.value_length + 1;

    const bool is_large = body->size > LARGEST_INNER_BODY;
    if (is_large && !body_finish(body))
        return (floop_result){.error = FLOOP_ENOMEM};
    const size_t body_offset =
        align_for_any_type(sizeof(struct response) + (count * sizeof(floop_header)) + text_size);
    const floop_result made =
        floop_pointer_new(body_offset + (is_large ? 0 : body->size + 1), free_body);
    if (made.error)
        return made;
    struct response *response = made.pointer;

    char *space = (char *)(response->headers + count);
    floop_header *copy = response->headers;
    for (struct header_cursor header = {0}; exchange_next_header(exchange, &header); copy++) {
        copy->name = store(&space, header.name, strlen(header.name));
        copy->value = store(&space, header.value, header.value_length);
    }
    const int status = exchange_status(exchange);
    response->public = (floop_response){
        .status = status,
        .ok = status >= 200 && status <= 299,
        .redirected = request->was_redirected,
        .url = store(&space, request->shown_url, strlen(request->shown_url)),
        .body = is_large ? body->bytes : (char *)response + body_offset,
        .size = body->size,
        .headers = response->headers,
        .header_count = count,
    };
    if (is_large) {
        response->large_body = *body;
        *body = (struct body){0};
    } else if (body->size > 0) {
        memcpy((char *)response + body_offset, body->bytes, body->size);
    }
    return made;
}

const char *floop_response_header(const floop_response *response, const char *name)
{
    for (size_t i = 0; response && name && i < response->header_count; i++)
        if (text_equals_in_any_case(response->headers[i].name, name))
            return response->headers[i].value;
    return NULL;
}
