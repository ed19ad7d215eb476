#include "webapi/fetch/system_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

curl_socket_t system_open_socket(const struct curl_sockaddr *address, int *error)
{
    const int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    if (fd < 0)
        *error = -errno;
    return fd;
}

int system_check_descriptors(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -errno;
    close(ends[0]);
    close(ends[1]);
    return 0;
}

int system_error_code(long number)
{
    return (int)-number;
}
