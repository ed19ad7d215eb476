/* An HTTP server on loopback. It has a thread of its own and answers slowly, as a distant machine
 * would. */
#ifndef LOADER_SERVER_H
#define LOADER_SERVER_H

#include <stdbool.h>
#include <stddef.h>

struct server {
    char url[64];
    struct MHD_Daemon *daemon;
    struct MHD_Response *response;
};

/* Answers every request with `bytes`, which must last until server_stop. */
bool server_start(struct server *server, char *bytes, size_t size);

/* Call it even if the start failed. */
void server_stop(struct server *server);

#endif
