#include "webapi/fetch/system_calls.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

/* True for an inheritable end of what libcurl wakes itself with: a socket pair or a pipe that does
 * not block. */
static bool is_inheritable_waker(int fd)
{
    if (fcntl(fd, F_GETFD) != 0 || !(fcntl(fd, F_GETFL) & O_NONBLOCK))
        return false;
    struct sockaddr peer = {0};
    socklen_t size = sizeof peer;
    if (getpeername(fd, &peer, &size) == 0)
        return peer.sa_family == AF_UNIX && size == sizeof peer.sa_family;
    struct stat file;
    return fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode);
}

/* Finds the numbers that the next descriptors will get, and returns how many it found. */
static size_t find_free_descriptors(int *numbers, size_t most)
{
    size_t count = 0;
    while (count < most && (numbers[count] = eventfd(0, EFD_CLOEXEC)) >= 0)
        count++;
    for (size_t i = 0; i < count; i++)
        close(numbers[i]);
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
    const bool is_limited = getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < SIZE_MAX;
    return is_limited ? (size_t)limit.rlim_cur : SIZE_MAX;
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

char *system_absolute_path(const char *path)
{
    char folder[PATH_MAX] = "";
    const bool is_relative = path[0] != '/';
    if (is_relative && !getcwd(folder, sizeof folder)) {
        floop_fail(FLOOP_EINVAL, "no working directory for %s: %s", path, floop_strerror(-errno));
        return NULL;
    }
    const size_t size = strlen(folder) + strlen(path) + sizeof "/";
    char *whole = malloc(size);
    if (whole)
        (void)snprintf(whole, size, "%s%s%s", folder, is_relative ? "/" : "", path);
    else
        floop_fail(FLOOP_ENOMEM, "no memory");
    return whole;
}

bool system_can_read(const char *path)
{
    return access(path, R_OK) == 0;
}

bool system_has_hashed_certificates(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(entries));)
        found =
            strspn(entry->d_name, "0123456789abcdef") == 8 && strcmp(entry->d_name + 8, ".0") == 0;
    closedir(entries);
    return found;
}

CURLUcode system_encode_host(CURLU *url)
{
#ifdef CURLU_PUNYCODE
    /* libcurl reads the name in the locale's encoding, which is ASCII unless the program set it. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t usual = uselocale(utf8);
    char *name = NULL;
    CURLUcode code = curl_url_get(url, CURLUPART_HOST, &name, CURLU_PUNYCODE);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    if (code == CURLUE_OK)
        code = curl_url_set(url, CURLUPART_HOST, name, 0);
    curl_free(name);
    /* This is also how libcurl 7.88 reports a name that has no ASCII form. */
    return code == CURLUE_OUT_OF_MEMORY ? CURLUE_BAD_HOSTNAME : code;
#else
    (void)url;
    return CURLUE_OK; /* libcurl 7.87 does it later, if the locale allows. */
#endif
}
