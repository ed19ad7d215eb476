#include "webapi/fetch/transfer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/system_calls.h"

enum {
    MAX_HEADER_LINES = 1000,
    MAX_HEADER_BYTES = 256 * 1024,
    /* Reading a redirect's body keeps its connection usable, but is not worth more than this. */
    MAX_DROPPED_BYTES = 64 * 1024,
};

long transfer_status(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

const char *transfer_location(const struct transfer *transfer)
{
    const long status = transfer_status(transfer);
    const bool redirects =
        status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
    struct curl_header *location = NULL;
    if (!redirects || !transfer->request->follow_redirects ||
        curl_easy_header(transfer->easy, "Location", 0, CURLH_HEADER, -1, &location) != CURLHE_OK)
        return NULL;
    return strcspn(location->value, "\r\n") > 0 ? location->value : NULL;
}

static size_t refuse(struct transfer *transfer, int error, const char *what, size_t amount,
                     const char *unit)
{
    struct failure *failure = &transfer->failure;
    failure->refusal = error;
    (void)snprintf(failure->refusal_text, sizeof failure->refusal_text, "%s %zu %s", what, amount,
                   unit);
    return CURL_WRITEFUNC_ERROR;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature */
static size_t on_header(char *line, size_t one, size_t size, void *data)
{
    (void)one;
    struct transfer *transfer = data;
    /* A blank line ends the headers. If another status line follows, those headers were an interim
     * answer's or a proxy's. */
    if (size > 0 && (line[0] == '\r' || line[0] == '\n'))
        transfer->has_all_headers = true;
    else if (size > strlen("HTTP/") && strncmp(line, "HTTP/", strlen("HTTP/")) == 0)
        transfer->has_all_headers = false;
    transfer->header_bytes += size;
    if (++transfer->header_lines > MAX_HEADER_LINES)
        return refuse(transfer, FLOOP_ELIMIT, "the headers exceed", MAX_HEADER_LINES, "lines");
    if (transfer->header_bytes > MAX_HEADER_BYTES)
        return refuse(transfer, FLOOP_ELIMIT, "the headers exceed", MAX_HEADER_BYTES, "bytes");
    return size;
}

static uint64_t announced_size(const struct transfer *transfer)
{
    curl_off_t announced = -1;
    curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    return announced > 0 ? (uint64_t)announced : 0;
}

static size_t on_body(char *bytes, size_t one, size_t size, void *data)
{
    (void)one;
    struct transfer *transfer = data;
    struct body *body = &transfer->body;
    const size_t max_size = transfer->request->max_size;
    if (transfer_location(transfer)) {
        transfer->dropped += size;
        return transfer->dropped > MAX_DROPPED_BYTES ? CURL_WRITEFUNC_ERROR : size;
    }
    const uint64_t announced = announced_size(transfer);
    if (size > max_size - body->size || announced > max_size)
        return refuse(transfer, FLOOP_ELIMIT, "the body exceeds max_size,", max_size, "bytes");
    if (!body_append(body, bytes, size, (size_t)announced))
        return refuse(transfer, FLOOP_ENOMEM, "no memory for a body of", body->size + size,
                      "bytes");
    return size;
}

/* We open the sockets ourselves, because child processes may inherit libcurl's own, and libcurl
 * forgets why opening one failed. */
static curl_socket_t open_socket(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    struct transfer *transfer = data;
    return system_open_socket(address, &transfer->failure.socket_error);
}

static CURLcode set_method(CURL *easy, const struct request *request)
{
    if (request_method_is(request, "HEAD"))
        return curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    /* Servers expect a length with POST and PUT, even if it is 0. */
    if (request->body || request_method_is(request, "POST") || request_method_is(request, "PUT")) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body ? request->body : "");
    }
    return curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
}

static CURLcode set_trust(CURL *easy, const char *ca_file)
{
    if (ca_file) {
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
        return curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file);
    }
    /* Given both the system's folder of certificates and its bundle of the same ones, libcurl
     * parses the whole bundle for each connection, which takes several frames. */
    char *folder = NULL;
    curl_easy_getinfo(easy, CURLINFO_CAPATH, &folder);
    return folder ? curl_easy_setopt(easy, CURLOPT_CAINFO, NULL) : CURLE_OK;
}

static CURLcode set_request(CURL *easy, const struct request *request)
{
    curl_easy_setopt(easy, CURLOPT_CURLU, request->url);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, request->headers);
    CURLcode code = set_method(easy, request);
    if (code == CURLE_OK)
        code = set_trust(easy, request->ca_file);
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_PROXY, request->proxy);
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_USERAGENT, "frameloop");
    /* The empty string asks for every encoding that libcurl can decode. */
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    return code;
}

int transfer_init(struct transfer *transfer, const struct request *request)
{
    CURL *easy = curl_easy_init();
    if (!easy)
        return floop_fail(FLOOP_ENOMEM, "no memory");
    transfer->easy = easy;
    transfer->request = request;
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->failure.curl_text);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Without this option, an abort waits for getaddrinfo. With it, the resolver's thread is
     * detached, and frees what it holds when it ends. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);

    const CURLcode code = set_request(easy, request);
    if (code != CURLE_OK)
        return failure_report(&transfer->failure, transfer->easy, code);
    return 0;
}

int transfer_check_end(const struct transfer *transfer, CURLcode code)
{
    if (transfer->dropped > MAX_DROPPED_BYTES)
        return 0;
    if (code != CURLE_OK)
        return failure_report(&transfer->failure, transfer->easy, code);
    /* libcurl mistakes the end of the connection for the end of the headers. */
    return transfer->has_all_headers ? 0 : floop_fail(-ECONNRESET, "the headers were cut short");
}

void transfer_clear(struct transfer *transfer)
{
    curl_easy_cleanup(transfer->easy);
    free(transfer->body.bytes);
    *transfer = (struct transfer){0};
}
