#include "server.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <unistd.h>

#include <microhttpd.h>

#define LATENCY_US 40000

static enum MHD_Result answer(void *response, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              /* NOLINTNEXTLINE(readability-non-const-parameter): MHD's signature */
                              size_t *upload_size, void **request)
{
    usleep(LATENCY_US);
    return MHD_queue_response(connection, MHD_HTTP_OK, response);
}

bool server_start(struct server *server, char *bytes, size_t size)
{
    struct sockaddr_in loopback = {.sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    server->response = MHD_create_response_from_buffer(size, bytes, MHD_RESPMEM_PERSISTENT);
    if (!server->response)
        return false;
    server->daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, server->response,
                         MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_END);
    if (!server->daemon)
        return false;
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d/asset",
             MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    return true;
}

void server_stop(struct server *server)
{
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    if (server->response)
        MHD_destroy_response(server->response);
}
