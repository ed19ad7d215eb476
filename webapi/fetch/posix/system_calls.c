#include "webapi/fetch/libcurl/system_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <frameloop/frameloop.h>

#include "webapi/fetch/text.h"

static int open_private_socket(int family, int type, int protocol)
{
#ifdef SOCK_CLOEXEC
    return socket(family, type | SOCK_CLOEXEC, protocol);
#else
    /* macOS cannot do both in one call. */
    const int fd = socket(family, type, protocol);
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
#endif
}

int system_open_socket(const struct curl_sockaddr *address, curl_socket_t *opened)
{
    *opened = open_private_socket(address->family, address->socktype, address->protocol);
    return *opened < 0 ? -errno : 0;
}

bool system_is_readable(curl_socket_t socket)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) == 1;
}

/* True for an inheritable end of what libcurl wakes itself with: a socket pair or a pipe that does
 * not block. */
static bool is_inheritable_waker(int fd)
{
    if (fcntl(fd, F_GETFD) != 0 || !(fcntl(fd, F_GETFL) & O_NONBLOCK))
        return false;
    struct sockaddr_un peer = {0};
    socklen_t size = sizeof peer;
    if (getpeername(fd, (struct sockaddr *)&peer, &size) == 0)
        /* The end of a pair has no name. An abstract name on Linux starts with one NUL. */
        return peer.sun_family == AF_UNIX && !peer.sun_path[0] && !peer.sun_path[1];
    struct stat file;
    return fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode);
}

/* Finds the numbers that the next descriptors will get, and returns how many it found. If
 * that is less than `most`, errno says why. */
static size_t find_free_descriptors(int *numbers, size_t most)
{
    size_t count = 0;
    while (count < most && (numbers[count] = open_private_socket(AF_UNIX, SOCK_STREAM, 0)) >= 0)
        count++;
    const int error = errno;
    for (size_t i = 0; i < count; i++)
        close(numbers[i]);
    errno = error;
    return count;
}

/* libcurl does not tell which descriptors it opens, so we look at the numbers that were free just
 * before. Another thread may free a lower one meanwhile, so we try again if we miss an end. Newer
 * versions of libcurl leave none to find. */
CURLM *system_open_multi(void)
{
    for (int tries_left = 3;; tries_left--) {
        int numbers[8];
        const size_t count = find_free_descriptors(numbers, sizeof numbers / sizeof *numbers);
        errno = 0;
        CURLM *multi = curl_multi_init();
        if (!multi)
            return NULL;
        int ends = 0;
        for (size_t i = 0; i < count && ends < 2; i++)
            if (is_inheritable_waker(numbers[i]) && fcntl(numbers[i], F_SETFD, FD_CLOEXEC) == 0)
                ends++;
        if (ends == 2 || tries_left == 1)
            return multi;
        curl_multi_cleanup(multi);
    }
}

size_t system_descriptor_limit(void)
{
    struct rlimit limit;
    const bool is_limited = getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
                            limit.rlim_cur != RLIM_INFINITY && (uintmax_t)limit.rlim_cur < SIZE_MAX;
    return is_limited ? (size_t)limit.rlim_cur : SIZE_MAX;
}

int system_check_descriptors(void)
{
    int numbers[2];
    return find_free_descriptors(numbers, 2) == 2 ? 0 : -errno;
}

int system_error_code(long number)
{
    return (int)-number;
}

bool system_copy_variable(const char *name, char **value)
{
    const char *text = getenv(name);
    const bool is_set = text && *text;
    *value = is_set ? text_copy(text, strlen(text)) : NULL;
    return !is_set || *value;
}

#ifdef CURLU_PUNYCODE
/* libcurl reads the name in the locale's encoding, which is ASCII unless the program set it. */
static CURLUcode get_ascii_host(CURLU *url, char **ascii)
{
#ifdef __NetBSD__ /* There a thread cannot have a locale of its own. */
    return curl_url_get(url, CURLUPART_HOST, ascii, CURLU_PUNYCODE);
#else
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8) /* macOS has only this one. */
        utf8 = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
    const locale_t usual = uselocale(utf8);
    const CURLUcode code = curl_url_get(url, CURLUPART_HOST, ascii, CURLU_PUNYCODE);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    return code;
#endif
}
#endif

int system_encode_host(CURLU *url, const char *name)
{
    (void)name;
#ifdef CURLU_PUNYCODE
    char *ascii = NULL;
    CURLUcode code = get_ascii_host(url, &ascii);
    if (code == CURLUE_OK)
        code = curl_url_set(url, CURLUPART_HOST, ascii, 0);
    curl_free(ascii);
    if (code == CURLUE_LACKS_IDN)
        return FLOOP_ENOTSUP;
    /* libcurl 7.88 reports a name that has no ASCII form as a lack of memory. */
    return code == CURLUE_OK ? 0 : FLOOP_EINVAL;
#else
    /* libcurl 7.87 does it later, if the locale allows. */
    (void)url;
    return curl_version_info(CURLVERSION_NOW)->features & CURL_VERSION_IDN ? 0 : FLOOP_ENOTSUP;
#endif
}
