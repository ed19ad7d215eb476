#include "script.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/pem.h>
#include <openssl/ssl.h>

#include "support.h"

enum {
    MOST_CONNECTIONS = 64
};

struct connection {
    int fd;
    SSL *tls;
};

static int receive(const struct connection *from, char *bytes, size_t size)
{
    return from->tls ? SSL_read(from->tls, bytes, (int)size) : (int)read(from->fd, bytes, size);
}

static void transmit(const struct connection *to, const char *bytes, size_t size)
{
    if (to->tls)
        SSL_write(to->tls, bytes, (int)size);
    else
        send(to->fd, bytes, size, MSG_NOSIGNAL);
}

static void start_tls(const struct script *script, struct connection *connection)
{
    connection->tls = SSL_new(script->tls);
    SSL_set_fd(connection->tls, connection->fd);
    SSL_accept(connection->tls);
}

static void hang_up(struct connection *connection)
{
    if (connection->tls)
        SSL_shutdown(connection->tls);
    SSL_free(connection->tls);
    close(connection->fd);
}

static bool read_head(const struct connection *from, char *head, size_t capacity)
{
    for (size_t size = 0; size < capacity - 1 && receive(from, head + size, 1) == 1;)
        if (++size >= 4 && memcmp(head + size - 4, "\r\n\r\n", 4) == 0)
            return true;
    return false;
}

static void skip_body(const struct connection *from, const char *head)
{
    const char *length = strstr(head, "Content-Length:");
    char bytes[4096];
    for (size_t left = length ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0; left > 0;) {
        const int size = receive(from, bytes, left < sizeof bytes ? left : sizeof bytes);
        left = size > 0 ? left - (size_t)size : 0;
    }
}

/* Returns false once it has closed the connection. */
static bool serve_request(struct script *script, struct connection *connection)
{
    char head[sizeof script->requests[0]] = "";
    const struct step *step = script->step;
    const bool has_request = read_head(connection, head, sizeof head);
    if (has_request && (size_t)script->count++ < COUNT_OF(script->requests))
        memcpy(script->requests[script->count - 1], head, sizeof head);
    if (!has_request || !step->answer) {
        hang_up(connection);
        return false;
    }
    if (++script->uses >= step->times) {
        script->step++;
        script->uses = 0;
    }
    if (!step->is_early)
        skip_body(connection, head);
    transmit(connection, step->answer, step->size ? step->size : strlen(step->answer));
    if (step->tunnels)
        start_tls(script, connection);
    char token = 0;
    if (step->lingers)
        recv(script->control[1], &token, 1, 0);
    if (step->farewell)
        transmit(connection, step->farewell, strlen(step->farewell));
    if (step->closes)
        hang_up(connection);
    if (step->lingers)
        send(script->control[1], &token, 1, 0);
    return !step->closes;
}

static void *serve(void *data)
{
    struct script *script = data;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL); /* OpenSSL's writes would raise SIGPIPE. */
    struct connection open[MOST_CONNECTIONS];
    size_t count = 0;
    for (;;) {
        struct pollfd waits[MOST_CONNECTIONS + 2] = {{script->control[1], POLLIN, 0},
                                                     {script->listener, POLLIN, 0}};
        for (size_t i = 0; i < count; i++)
            waits[i + 2] = (struct pollfd){open[i].fd, POLLIN, 0};
        poll(waits, count + 2, -1);
        if (waits[0].revents)
            break;
        for (size_t i = count; i-- > 0;)
            if (waits[i + 2].revents && !serve_request(script, &open[i]))
                open[i] = open[--count];
        if (!waits[1].revents || count == MOST_CONNECTIONS)
            continue;
        open[count++] =
            (struct connection){accept4(script->listener, NULL, NULL, SOCK_CLOEXEC), NULL};
        script->connections++;
        /* A reset would drop an answer that was still being held back. */
        setsockopt(open[count - 1].fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        if (script->starts_in_tls)
            start_tls(script, &open[count - 1]);
    }
    while (count > 0)
        hang_up(&open[--count]);
    return NULL;
}

static SSL_CTX *tls_context(const struct certificate *certificate)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    BIO *text = BIO_new_mem_buf(certificate->key, -1);
    EVP_PKEY *key = PEM_read_bio_PrivateKey(text, NULL, NULL, NULL);
    assert_true(SSL_CTX_use_certificate_file(context, certificate->path, SSL_FILETYPE_PEM));
    assert_true(SSL_CTX_use_PrivateKey(context, key));
    EVP_PKEY_free(key);
    BIO_free(text);
    return context;
}

static void listen_for(struct script *script, const struct certificate *certificate,
                       const struct step *steps)
{
    *script = (struct script){
        .listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
        .step = steps,
        .tls = certificate ? tls_context(certificate) : NULL,
        .starts_in_tls = certificate && !steps->tunnels,
    };
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_ok(bind(script->listener, (struct sockaddr *)&address, size));
    assert_ok(getsockname(script->listener, (struct sockaddr *)&address, &size));
    assert_ok(listen(script->listener, MOST_CONNECTIONS));
    assert_ok(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, script->control));
    script->port = ntohs(address.sin_port);
    snprintf(script->url, sizeof script->url, "%s://127.0.0.1:%d/",
             script->starts_in_tls ? "https" : "http", script->port);
}

void script_start(struct script *script, const struct certificate *certificate,
                  const struct step *steps)
{
    listen_for(script, certificate, steps);
    assert_ok(pthread_create(&script->thread, NULL, serve, script));
}

void script_start_in_child(struct script *script, const struct step *steps)
{
    listen_for(script, NULL, steps);
    script->child = fork();
    assert_true(script->child >= 0);
    if (script->child > 0)
        return;
    close(script->control[0]);
    serve(script);
    _exit(0);
}

void script_release(struct script *script)
{
    char token = 0;
    assert_int_equal(send(script->control[0], &token, 1, 0), 1);
    assert_int_equal(recv(script->control[0], &token, 1, 0), 1);
}

void script_stop(struct script *script)
{
    shutdown(script->control[0], SHUT_WR);
    if (script->child)
        waitpid(script->child, NULL, 0);
    else
        pthread_join(script->thread, NULL);
    close(script->control[0]);
    close(script->control[1]);
    close(script->listener);
    SSL_CTX_free(script->tls);
}
