#include "webapi/fetch/response.h"

#include <stdlib.h>
#include <string.h>

/* A response is one allocation, apart from its body. The text of the headers and of the URL follows
 * the array of headers. */
struct response {
    floop_response public;
    char *body;
    floop_header headers[];
};

enum {
    LAST_REQUEST = -1
};

static struct curl_header *next_header(CURL *easy, struct curl_header *previous)
{
    return curl_easy_nextheader(easy, CURLH_HEADER, LAST_REQUEST, previous);
}

static const char *store(char **space, const char *text, size_t length)
{
    char *copy = memcpy(*space, text, length);
    copy[length] = '\0';
    *space += length + 1;
    return copy;
}

/* Some versions of libcurl leave the line's ending in an empty value. */
static size_t value_length(const struct curl_header *header)
{
    return strcspn(header->value, "\r\n");
}

floop_response *response_create(struct transfer *transfer)
{
    const struct request *request = transfer->request;
    CURL *easy = transfer->easy;
    struct body *body = request->is_streamed ? &(struct body){0} : &transfer->body;
    size_t count = 0;
    size_t text_size = strlen(request->shown_url) + 1;
    for (struct curl_header *header = NULL; (header = next_header(easy, header)); count++)
        text_size += strlen(header->name) + 1 + value_length(header) + 1;

    if (!request->is_streamed && !body_finish(body))
        return NULL;
    struct response *response =
        malloc(sizeof *response + (count * sizeof(floop_header)) + text_size);
    if (!response)
        return NULL;

    char *space = (char *)(response->headers + count);
    floop_header *copy = response->headers;
    for (struct curl_header *header = NULL; (header = next_header(easy, header)); copy++) {
        copy->name = store(&space, header->name, strlen(header->name));
        copy->value = store(&space, header->value, value_length(header));
    }
    const int status = (int)transfer_status(transfer);
    response->public = (floop_response){
        .status = status,
        .ok = status >= 200 && status <= 299,
        .redirected = request->redirects > 0,
        .url = store(&space, request->shown_url, strlen(request->shown_url)),
        .body = body->bytes ? body->bytes : "",
        .size = body->size,
        .headers = response->headers,
        .header_count = count,
    };
    response->body = body->bytes;
    *body = (struct body){0};
    return &response->public;
}

void response_free(void *response)
{
    struct response *whole = response;
    free(whole->body);
    free(whole);
}

const char *floop_response_header(const floop_response *response, const char *name)
{
    for (size_t i = 0; response && name && i < response->header_count; i++)
        if (curl_strequal(response->headers[i].name, name))
            return response->headers[i].value;
    return NULL;
}
