/* Unix sockets, and the files that name them. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/files/path.h"
#include "scheduler/platform/posix/streams/channel.h"
#include "scheduler/platform/sockets.h"

union local_address {
    struct sockaddr any;
    struct sockaddr_un local;
};

/* The file that a server has made. */
struct socket_file {
    struct attachment attachment;
    struct stat identity;
    pid_t maker;
    char path[PATH_MAX];
};

size_t local_socket_longest_path(void)
{
    return sizeof((struct sockaddr_un *)NULL)->sun_path - 1;
}

static union local_address address_of(const char *path)
{
    union local_address address = {.local.sun_family = AF_UNIX};
    strncpy(address.local.sun_path, path, local_socket_longest_path());
    return address;
}

/* Removes the file if a server has left it behind. A datagram socket is used to ask, since a live
 * server turns that away without hearing of it. Returns 0 or an error code. */
static int remove_if_abandoned(const union local_address *address)
{
    struct stat status;
    int error = ERROR_OF(lstat(address->local.sun_path, &status));
    if (error || !S_ISSOCK(status.st_mode))
        return is_trouble(error) ? error : -EADDRINUSE;
    const int probe = open_socket(AF_UNIX, SOCK_DGRAM);
    if (probe < 0)
        return -errno;
    error = ERROR_OF(connect(probe, &address->any, sizeof address->local));
    close(probe);
    if (error == -ECONNREFUSED && RETRYING(unlink(address->local.sun_path)) == 0)
        return 0;
    if (error == -ECONNREFUSED)
        error = -errno;
    return is_trouble(error) ? error : -EADDRINUSE;
}

static int bind_to(int fd, const char *path)
{
    const union local_address address = address_of(path);
    int error = ERROR_OF(bind(fd, &address.any, sizeof address.local));
    if (error != -EADDRINUSE)
        return error;
    error = remove_if_abandoned(&address);
    return error ? error : ERROR_OF(bind(fd, &address.any, sizeof address.local));
}

/* Another server may have taken the name since, and its file must stay. */
static void remove_file(struct attachment *attachment)
{
    struct socket_file *file = CONTAINER_OF(attachment, struct socket_file, attachment);
    struct stat now;
    if (file->maker == getpid() && RETRYING(lstat(file->path, &now)) == 0 &&
        is_same_file(&now, &file->identity))
        RETRYING(unlink(file->path));
    free(file);
}

static int take_name(struct channel *server, const char *path, int backlog)
{
    struct socket_file *file = malloc(sizeof *file);
    int error = file ? bind_to(server->fd, path) : -ENOMEM;
    if (!error && (listen(server->fd, backlog) != 0 ||
                   RETRYING(lstat(path, &file->identity)) != 0 || !realpath(path, file->path))) {
        error = -errno;
        RETRYING(unlink(path));
    }
    if (error) {
        free(file);
        return error;
    }
    file->maker = getpid();
    file->attachment.end = remove_file;
    server->attachment = &file->attachment;
    return 0;
}

static int keep_unless(int error, struct channel *channel, struct channel **opened)
{
    if (error)
        channel_close(channel);
    else
        *opened = channel;
    return error;
}

int local_socket_listen(struct poller *poller, const char *path, int backlog,
                        struct channel **opened)
{
    struct channel *server = NULL;
    const int error =
        channel_open(poller, open_socket(AF_UNIX, SOCK_STREAM), socket_traits, &server);
    return error ? error : keep_unless(take_name(server, path, backlog), server, opened);
}

char *local_socket_resolve(const char *path)
{
    char whole[PATH_MAX];
    return realpath(path, whole) && strlen(whole) <= local_socket_longest_path() ? strdup(whole)
                                                                                 : NULL;
}

int local_socket_connect(struct poller *poller, const char *path, struct channel **opened)
{
    const union local_address address = address_of(path);
    struct channel *socket = NULL;
    int error = channel_open(poller, open_socket(AF_UNIX, SOCK_STREAM), socket_traits, &socket);
    if (!error && connect(socket->fd, &address.any, sizeof address.local) != 0)
        error = -errno;
    return keep_unless(error, socket, opened);
}
