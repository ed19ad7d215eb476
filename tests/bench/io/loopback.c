#include "loopback.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

floop *create_loop(void)
{
    floop *loop = floop_create(NULL);
    bench_require(loop, "%s", floop_last_error_message());
    return loop;
}

int serve(floop *loop, floop_listener_fn *on_connection, void *data)
{
    floop_address address;
    const floop_id server = floop_tcp_listen(loop, "127.0.0.1", 0, NULL);
    bench_require(server && floop_on(loop, server, "connection", on_connection, data) &&
                      floop_local_address(loop, server, &address) == 0,
                  "%s", floop_last_error_message());
    return address.port;
}

int connect_plain(int port)
{
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    bench_require(connect(fd, (const struct sockaddr *)&address, sizeof address) == 0,
                  "cannot connect: %s", strerror(errno));
    return fd;
}

void allow_descriptors(int count)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = count + 100;
    bench_require(setrlimit(RLIMIT_NOFILE, &limit) == 0, "needs %d descriptors", count);
}

const char *make_file(int64_t size)
{
    static char path[32];
    FILE *file = tmpfile();
    bench_require(file && ftruncate(fileno(file), size) == 0, "cannot make a file: %s",
                  strerror(errno));
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

floop_result spin_until_aborted(floop_work *work, void *data)
{
    while (!floop_work_aborted(work))
        bench_spin_ms(1);
    return floop_nothing();
}

floop_result spin_briefly(floop_work *work, void *data)
{
    bench_spin_ms(20);
    return floop_nothing();
}
