#include "server.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <microhttpd.h>
#include <zlib.h>

#include "support.h"

typedef struct MHD_Connection connection;
typedef struct MHD_Response response;

/* What /echo will say, written as the request arrives. */
struct echo {
    FILE *stream;
    char *text;
    size_t size;
};

static response *text_response(const char *text, size_t size)
{
    return MHD_create_response_from_buffer(size, (void *)text, MHD_RESPMEM_MUST_COPY);
}

static response *hello(void)
{
    response *answer = text_response("hello", 5);
    MHD_add_response_header(answer, "Content-Type", "text/plain");
    MHD_add_response_header(answer, "Set-Cookie", "first=1");
    MHD_add_response_header(answer, "Set-Cookie", "second=2");
    return answer;
}

static response *redirect_to(const char *location)
{
    response *answer = text_response("moved away", 10);
    if (location)
        MHD_add_response_header(answer, "Location", location);
    return answer;
}

static ssize_t read_pattern(void *size, uint64_t offset, char *buffer, size_t capacity)
{
    const size_t total = *(const size_t *)size;
    size_t count = 0;
    for (; count < capacity && offset + count < total; count++)
        buffer[count] = pattern_byte(offset + count);
    return count ? (ssize_t)count : MHD_CONTENT_READER_END_OF_STREAM;
}

static response *pattern(size_t size, uint64_t announced)
{
    size_t *total = malloc(sizeof *total);
    *total = size;
    return MHD_create_response_from_callback(announced, 32768, read_pattern, total, free);
}

static response *gzipped_pattern(size_t size)
{
    enum {
        GZIP_WINDOW = 15 + 16
    };
    z_stream zip = {0};
    deflateInit2(&zip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY);
    const size_t capacity = deflateBound(&zip, size);
    char *plain = malloc(size);
    Bytef *packed = malloc(capacity);
    read_pattern(&size, 0, plain, size);
    zip.next_in = (Bytef *)plain;
    zip.avail_in = (uInt)size;
    zip.next_out = packed;
    zip.avail_out = (uInt)capacity;
    deflate(&zip, Z_FINISH);

    response *answer = text_response((char *)packed, zip.total_out);
    MHD_add_response_header(answer, "Content-Encoding", "gzip");
    deflateEnd(&zip);
    free(plain);
    free(packed);
    return answer;
}

static bool is_route(const char *path, const char *route)
{
    return strncmp(path, route, strlen(route)) == 0;
}

static response *route(connection *client, const char *path, const struct echo *echo,
                       unsigned *status)
{
    const size_t number = strtoul(strrchr(path, '/') + 1, NULL, 10);
    if (is_route(path, "/hello"))
        return hello();
    if (is_route(path, "/echo"))
        return text_response(echo->text, echo->size);
    if (is_route(path, "/bytes/"))
        return pattern(number, number);
    if (is_route(path, "/chunks/"))
        return pattern(number, MHD_SIZE_UNKNOWN);
    if (is_route(path, "/gzip/"))
        return gzipped_pattern(number);
    if (is_route(path, "/chain/")) {
        if (number == 0)
            return text_response("arrived", 7);
        char next[32];
        snprintf(next, sizeof next, "%zu", number - 1);
        *status = MHD_HTTP_FOUND;
        return redirect_to(next);
    }
    *status = number ? (unsigned)number : MHD_HTTP_NOT_FOUND;
    if (is_route(path, "/redirect/"))
        return redirect_to(MHD_lookup_connection_value(client, MHD_GET_ARGUMENT_KIND, "to"));
    return text_response("", 0);
}

static enum MHD_Result echo_header(void *stream, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    fprintf(stream, "%s: %s\n", name, value);
    return MHD_YES;
}

static enum MHD_Result on_request(void *server, connection *client, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **state)
{
    (void)server;
    (void)version;
    struct echo *echo = *state;
    if (!echo) {
        *state = echo = calloc(1, sizeof *echo);
        echo->stream = open_memstream(&echo->text, &echo->size);
        fprintf(echo->stream, "%s\n", method);
        MHD_get_connection_values(client, MHD_HEADER_KIND, echo_header, echo->stream);
        fputc('\n', echo->stream);
        return MHD_YES;
    }
    if (*upload_size) {
        fwrite(upload, 1, *upload_size, echo->stream);
        *upload_size = 0;
        return MHD_YES;
    }
    fflush(echo->stream);
    unsigned status = MHD_HTTP_OK;
    response *answer = route(client, path, echo, &status);
    const enum MHD_Result queued = MHD_queue_response(client, status, answer);
    MHD_destroy_response(answer);
    return queued;
}

static void on_completed(void *server, connection *client, void **state,
                         enum MHD_RequestTerminationCode why)
{
    (void)server;
    (void)client;
    (void)why;
    struct echo *echo = *state;
    if (!echo)
        return;
    fclose(echo->stream);
    free(echo->text);
    free(echo);
}

static enum MHD_Result on_accept(void *data, const struct sockaddr *address, socklen_t size)
{
    (void)address;
    (void)size;
    struct server *server = data;
    server->connections++;
    return MHD_YES;
}

void server_start(struct server *server, const struct certificate *certificate)
{
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct MHD_OptionItem tls[3] = {{MHD_OPTION_END, 0, NULL}};
    if (certificate) {
        tls[0] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)certificate->key};
        tls[1] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)certificate->pem};
    }
    server->connections = 0;
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | (certificate ? MHD_USE_TLS : 0), 0, on_accept,
        server, on_request, server, MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_NOTIFY_COMPLETED,
        on_completed, server, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
    assert_non_null(server->daemon);
    snprintf(server->origin, sizeof server->origin, "%s://127.0.0.1:%u",
             certificate ? "https" : "http",
             MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
}

void server_stop(struct server *server)
{
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    server->daemon = NULL;
}

const char *url_of(const struct server *server, const char *path)
{
    static char url[512];
    snprintf(url, sizeof url, "%s%s", server->origin, path);
    return url;
}
