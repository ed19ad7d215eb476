#include "webapi/fetch/libcurl/transfer.h"

#include <stdlib.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/libcurl/headers.h"
#include "webapi/fetch/no_memory.h"
#include "webapi/fetch/text.h"

enum {
    MAX_HEADER_LINES = 1000,
    MAX_HEADER_BYTES = 256 * 1024,
    /* A whole body goes into new pages, whose first touch costs more than the reading. */
    BYTES_IN_A_STEP = 128 * 1024,
    STREAMED_IN_A_STEP = 256 * 1024,
    STREAMED_READ_SIZE = 128 * 1024,
};

long transfer_status(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static struct curl_header *location_at(const struct transfer *transfer, size_t index)
{
    struct curl_header *header = NULL;
    const CURLHcode code =
        curl_easy_header(transfer->easy, "Location", index, CURLH_HEADER, -1, &header);
    return code == CURLHE_OK ? header : NULL;
}

static bool is_redirect(long status)
{
    return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

static void take_location(struct transfer *transfer)
{
    const struct curl_header *header = location_at(transfer, 0);
    const size_t length = header ? header_value_length(header) : 0;
    if (length == 0)
        return;
    transfer->location = text_copy(header->value, length);
    if (!transfer->location) {
        failure_refuse(&transfer->failure, FLOOP_ENOMEM, "no memory");
        return;
    }
    for (size_t i = 1; (header = location_at(transfer, i)); i++)
        if (header_value_length(header) != length ||
            memcmp(header->value, transfer->location, length) != 0)
            failure_refuse(&transfer->failure, -EPROTO, "the Location headers disagree");
    /* A redirect's body is never waited for. If it is here already, the connection stays usable. */
    job_cut_short(transfer->job);
}

bool transfer_check_size(struct transfer *transfer, uint64_t received)
{
    if (received <= transfer->request->max_size || transfer->location)
        return true;
    failure_refuse(&transfer->failure, FLOOP_ELIMIT, TOO_LARGE, transfer->request->max_size);
    return false;
}

static bool has_body(const struct transfer *transfer)
{
    return request_gets_body(transfer->request, transfer_status(transfer));
}

static void take_head(struct transfer *transfer)
{
    const struct head *head = &transfer->head;
    if (transfer->request->follow_redirects && is_redirect(transfer_status(transfer)))
        take_location(transfer);
    if (transfer->location || !has_body(transfer) || !head_gives_length(head))
        return;
    if (head->lengths_differ)
        failure_refuse(&transfer->failure, -EPROTO, "the Content-Length headers disagree");
    transfer_check_size(transfer, head->length);
}

static void note_response(struct transfer *transfer)
{
    transfer->has_response = true;
    if (transfer->request->is_streamed)
        job_note_news(transfer->job);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature */
static size_t on_header(char *line, size_t one, size_t size, void *data)
{
    (void)one;
    struct transfer *transfer = data;
    struct failure *failure = &transfer->failure;
    struct head *head = &transfer->head;
    if (transfer->location)
        return size;
    transfer->header_bytes += size;
    if (++transfer->header_lines > MAX_HEADER_LINES)
        failure_refuse(failure, FLOOP_ELIMIT, "the headers exceed %d lines", MAX_HEADER_LINES);
    if (transfer->header_bytes > MAX_HEADER_BYTES)
        failure_refuse(failure, FLOOP_ELIMIT, "the headers exceed %d bytes", MAX_HEADER_BYTES);

    const bool was_whole = head->is_whole;
    head_add_line(head, line, size);
    if (head->is_whole && !was_whole && transfer_status(transfer) >= 200) {
        take_head(transfer);
        /* Browsers pass on a body whose encoding they do not know, where libcurl would fail. */
        if (head->has_unknown_encoding || transfer->location)
            curl_easy_setopt(transfer->easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
        /* After a 417, libcurl may send the request again without its Expect header. */
        if (!failure->refusal && !transfer->location && transfer_status(transfer) != 417)
            note_response(transfer);
    }
    return failure->refusal ? CURL_WRITEFUNC_ERROR : size;
}

static bool may_yield(const struct transfer *transfer)
{
    long version = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_HTTP_VERSION, &version);
    return version <= CURL_HTTP_VERSION_1_1 &&
           (transfer->request->is_streamed || transfer->head.coding == CODING_NONE);
}

static size_t on_body(char *bytes, size_t one, size_t size, void *data)
{
    (void)one;
    struct transfer *transfer = data;
    struct body *body = &transfer->body;
    if (transfer->location)
        return size;
    const bool is_sized = !transfer->request->is_streamed && head_gives_length(&transfer->head);
    const uint64_t allowed = transfer->request->max_size - transfer->body_bytes;
    const size_t kept = transfer_check_size(transfer, transfer->body_bytes + size) ? size : allowed;
    char *room = body_extend(body, kept, is_sized ? (size_t)transfer->head.length : 0);
    if (room) {
        memcpy(room, bytes, kept);
        transfer->body_bytes += kept;
    } else {
        failure_refuse(&transfer->failure, FLOOP_ENOMEM, NO_ROOM_FOR_BODY, body->size + size);
    }
    note_response(transfer);
    const size_t step = transfer->request->is_streamed ? STREAMED_IN_A_STEP : BYTES_IN_A_STEP;
    const bool fills_step = transfer->body_bytes % step < kept;
    if (fills_step && !transfer->failure.refusal && may_yield(transfer))
        job_yield(transfer->job);
    return transfer->failure.refusal ? CURL_WRITEFUNC_ERROR : size;
}

/* When a kept connection closes without an answer, libcurl sends the request again on another. But
 * the server may have acted on the first. So each step towards sending asks this. */
static bool may_send(struct transfer *transfer)
{
    if (!transfer->was_sent || transfer->header_lines > 0 || request_may_repeat(transfer->request))
        return true;
    failure_refuse(&transfer->failure, -ECONNRESET,
                   "the connection closed with no answer, and %.20s is not sent twice",
                   transfer->request->method);
    return false;
}

static int on_resolve(void *resolver, void *reserved, void *data)
{
    (void)resolver;
    (void)reserved;
    struct transfer *transfer = data;
    return !may_send(transfer) || !route_may_resolve(&transfer->route);
}

static curl_socket_t on_connect(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    struct transfer *transfer = data;
    if (!may_send(transfer))
        return CURL_SOCKET_BAD;
    return job_open_socket(transfer->job, address, &transfer->failure.socket_error);
}

static bool is_https(const struct transfer *transfer)
{
    return strncmp(transfer->request->shown_url, "https:", strlen("https:")) == 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature */
static int on_send(void *data, char *remote_ip, char *local_ip, int remote_port, int local_port)
{
    (void)remote_ip;
    (void)local_ip;
    struct transfer *transfer = data;
    if (!may_send(transfer) || floop_signal_aborted(transfer->job->signal))
        return CURL_PREREQFUNC_ABORT;
    /* Ending the transfer closes the connection, so the next run gets another. */
    transfer->met_stale_connection =
        job_has_stale_connection(transfer->job, local_port, remote_port);
    if (transfer->met_stale_connection)
        return CURL_PREREQFUNC_ABORT;
    if (is_https(transfer) &&
        !trust_check_server(&transfer->trust, transfer->route.host.name, &transfer->failure))
        return CURL_PREREQFUNC_ABORT;
    transfer->was_sent = true;
    return CURL_PREREQFUNC_OK;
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

static void set_streaming(CURL *easy)
{
    /* HTTP/2 lets the server send many megabytes ahead, which libcurl must take in for the sake of
     * the connection's other transfers. With HTTP/1.1, a pause holds the server back. */
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    /* The body's stream decompresses it: see inflater.h. */
    curl_easy_setopt(easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)STREAMED_READ_SIZE);
}

static const char *encodings_to_offer(const struct target *target)
{
    /* A range would count compressed bytes. */
    if (headers_have(target->headers, "Range"))
        return "identity";
    /* The empty string asks for every encoding that libcurl can decode. */
    return target->request->is_streamed ? "gzip, deflate" : "";
}

static CURLcode set_request(struct transfer *transfer)
{
    CURL *easy = transfer->easy;
    const struct request *request = transfer->request;
    const struct target *target = transfer->target;
    curl_easy_setopt(easy, CURLOPT_CURLU, target->url);
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, target->headers);
    CURLcode code = set_method(easy, request);
    if (code == CURLE_OK)
        code = trust_init(&transfer->trust, easy, target->ca_file);
    if (code == CURLE_OK)
        code = route_init(&transfer->route, easy, target);
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_USERAGENT, "frameloop");
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, encodings_to_offer(target));
    if (request->is_streamed)
        set_streaming(easy);
    return code;
}

int transfer_init(struct transfer *transfer, const struct target *target, struct job *job)
{
    CURL *easy = curl_easy_init();
    if (!easy)
        return fail_no_memory();
    transfer->easy = easy;
    transfer->target = target;
    transfer->request = target->request;
    transfer->job = job;
    job->easy = easy;
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->failure.curl_text);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_connect);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_RESOLVER_START_FUNCTION, on_resolve);
    curl_easy_setopt(easy, CURLOPT_RESOLVER_START_DATA, transfer);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_send);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Where libcurl does resolve a name, an abort would wait for getaddrinfo without this. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);

    const CURLcode code = set_request(transfer);
    if (code != CURLE_OK)
        return failure_report(&transfer->failure, transfer->easy, code);
    return 0;
}

/* A server that refuses an upload answers early and closes, which resets the connection if it has
 * not read everything. Its answer counts if no part of that is known to be missing. */
static bool was_answered_before_reset(const struct transfer *transfer, CURLcode code)
{
    const struct head *head = &transfer->head;
    const long status = transfer_status(transfer);
    if ((code != CURLE_SEND_ERROR && code != CURLE_RECV_ERROR) || !head->is_whole || status < 200 ||
        !transfer->request->body)
        return false;
    curl_off_t received = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_SIZE_DOWNLOAD_T, &received);
    if (!has_body(transfer))
        return true;
    /* libcurl drops what it has kept back for a yield. */
    if (may_yield(transfer) && transfer->body_bytes < (uint64_t)received)
        return false;
    if (head_gives_length(head))
        return (uint64_t)received == head->length;
    return status >= 400 && !head->has_transfer_encoding;
}

bool transfer_must_run_again(struct transfer *transfer, CURLcode code)
{
    const bool met_stale_connection = transfer->met_stale_connection;
    transfer->met_stale_connection = false;
    return met_stale_connection || trust_try_other(&transfer->trust, code);
}

int transfer_check_end(struct transfer *transfer, CURLcode code)
{
    curl_off_t received = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_SIZE_DOWNLOAD_T, &received);
    transfer_check_size(transfer, (uint64_t)received);
    const bool is_answered =
        code == CURLE_OK || transfer->location || was_answered_before_reset(transfer, code);
    if (transfer->failure.refusal || !is_answered)
        return failure_report(&transfer->failure, transfer->easy, code);
    /* libcurl mistakes the end of the connection for the end of the headers. */
    return transfer->head.is_whole ? 0 : floop_fail(-ECONNRESET, "the headers were cut short");
}

void transfer_clear(struct transfer *transfer)
{
    curl_easy_cleanup(transfer->easy);
    route_clear(&transfer->route);
    free(transfer->location);
    body_free(&transfer->body);
    *transfer = (struct transfer){0};
}
