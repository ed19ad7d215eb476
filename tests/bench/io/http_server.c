#include "http_server.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

static int listener;
static int port;
static pthread_t thread;

static void answer(int fd)
{
    static char block[256 << 10];
    char request[1024] = "";
    memset(block, 'x', sizeof block);
    bench_require(recv(fd, request, sizeof request - 1, 0) > 0, "no request came");
    char *rest;
    int64_t left = strtoll(request + strlen("GET /"), &rest, 10);
    dprintf(fd, "HTTP/1.1 200 OK\r\n%s: %lld\r\nConnection: close\r\n\r\n",
            *rest == '?' ? "X-Size" : "Content-Length", (long long)left);
    for (ssize_t sent = 0; left > 0 && sent >= 0; left -= sent)
        sent = send(fd, block, (size_t)left < sizeof block ? (size_t)left : sizeof block,
                    MSG_NOSIGNAL);
}

static void *answer_all(void *unused)
{
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; close(fd))
        answer(fd);
    return NULL;
}

void open_server(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    bench_require(bind(listener, (struct sockaddr *)&address, size) == 0 &&
                      getsockname(listener, (struct sockaddr *)&address, &size) == 0 &&
                      listen(listener, SOMAXCONN) == 0,
                  "cannot open the server");
    port = ntohs(address.sin_port);
}

bool server_has_caller(void)
{
    return poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0) == 1;
}

void start_server(void)
{
    open_server();
    bench_require(pthread_create(&thread, NULL, answer_all, NULL) == 0, "cannot start a thread");
}

void stop_server(void)
{
    shutdown(listener, SHUT_RDWR);
    pthread_join(thread, NULL);
    close(listener);
}

const char *url_for(int64_t size, const char *query)
{
    static char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%d/%lld%s", port, (long long)size, query);
    return url;
}
