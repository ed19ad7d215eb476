#include "webapi/fetch/response.h"

#include <string.h>

#include "webapi/fetch/text.h"

/* A response is one allocation, apart from its body. The text of the headers and of the URL follows
 * the array of headers. */
struct response {
    floop_response public;
    struct body body;
    floop_header headers[];
};

static const char *store(char **space, const char *text, size_t length)
{
    char *copy = memcpy(*space, text, length);
    copy[length] = '\0';
    *space += length + 1;
    return copy;
}

static void free_body(void *response)
{
    body_free(&((struct response *)response)->body);
}

floop_result response_create(const struct request *request, struct exchange *exchange)
{
    struct body *body = request->is_streamed ? &(struct body){0} : exchange_body(exchange);
    size_t count = 0;
    size_t text_size = strlen(request->shown_url) + 1;
    for (struct header_cursor header = {0}; exchange_next_header(exchange, &header); count++)
        text_size += strlen(header.name) + 1 + header.value_length + 1;

    if (!request->is_streamed && !body_finish(body))
        return (floop_result){.error = FLOOP_ENOMEM};
    const floop_result made = floop_pointer_new(
        sizeof(struct response) + (count * sizeof(floop_header)) + text_size, free_body);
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
        .body = body->bytes ? body->bytes : "",
        .size = body->size,
        .headers = response->headers,
        .header_count = count,
    };
    response->body = *body;
    *body = (struct body){0};
    return made;
}

const char *floop_response_header(const floop_response *response, const char *name)
{
    for (size_t i = 0; response && name && i < response->header_count; i++)
        if (text_equals_in_any_case(response->headers[i].name, name))
            return response->headers[i].value;
    return NULL;
}
