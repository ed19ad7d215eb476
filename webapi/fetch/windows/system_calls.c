#include "webapi/fetch/libcurl/system_calls.h"

#include <stdlib.h>
#include <string.h>

#include <windows.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/text.h"
#include "webapi/fetch/windows/wide.h"

enum {
    HOST_NAME_SIZE = 256,
    VARIABLE_NAME_SIZE = 32,
};

/* libcurl wakes itself with an event here, and no child inherits that. */
CURLM *system_open_multi(void)
{
    errno = 0;
    return curl_multi_init();
}

int system_open_socket(const struct curl_sockaddr *address, curl_socket_t *opened)
{
    *opened = WSASocketW(address->family, address->socktype, address->protocol, NULL, 0,
                         WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    return *opened == INVALID_SOCKET ? system_error_code(WSAGetLastError()) : 0;
}

bool system_is_readable(curl_socket_t socket)
{
    return WSAPoll(&(WSAPOLLFD){.fd = socket, .events = POLLRDNORM}, 1, 0) == 1;
}

/* Only memory limits a process's sockets. */
size_t system_descriptor_limit(void)
{
    return SIZE_MAX;
}

int system_check_descriptors(void)
{
    return 0;
}

/* These are the ways in which opening or connecting a socket can fail. */
int system_error_code(long number)
{
    switch (number) {
    case WSAEACCES:
        return FLOOP_EACCES;
    case WSAEADDRINUSE:
        return FLOOP_EADDRINUSE;
    case WSAEADDRNOTAVAIL:
        return FLOOP_EADDRNOTAVAIL;
    case WSAEAFNOSUPPORT:
        return FLOOP_EAFNOSUPPORT;
    case WSAECONNABORTED:
    case WSAECONNRESET:
    case WSAENETRESET:
        return FLOOP_ECONNRESET;
    case WSAECONNREFUSED:
        return FLOOP_ECONNREFUSED;
    case WSAEHOSTDOWN:
    case WSAEHOSTUNREACH:
        return FLOOP_EHOSTUNREACH;
    case WSAEINVAL:
        return FLOOP_EINVAL;
    case WSAEMFILE:
        return FLOOP_EMFILE;
    case WSAENETDOWN:
        return FLOOP_ENETDOWN;
    case WSAENETUNREACH:
        return FLOOP_ENETUNREACH;
    case WSAENOBUFS:
        return FLOOP_ENOBUFS;
    case WSAETIMEDOUT:
        return FLOOP_ETIMEDOUT;
    default:
        return FLOOP_ENOTCONN;
    }
}

/* getenv would read a copy, which a program with another C library does not keep up to date. */
bool system_copy_variable(const char *name, char **value)
{
    *value = NULL;
    wchar_t wide_name[VARIABLE_NAME_SIZE];
    if (!widen(name, wide_name, VARIABLE_NAME_SIZE) ||
        GetEnvironmentVariableW(wide_name, NULL, 0) <= 1)
        return true;
    wchar_t *wide = calloc(LONGEST_TEXT, sizeof *wide);
    if (!wide)
        return false;
    const bool is_set = GetEnvironmentVariableW(wide_name, wide, LONGEST_TEXT) > 0;
    const int error = is_set ? narrow(wide, value) : 0;
    free(wide);
    return error != FLOOP_ENOMEM;
}

/* Many builds of libcurl for Windows lack international names, so Windows encodes them. */
int system_encode_host(CURLU *url, const char *name)
{
    /* Decomposed letters make a name longer than its ASCII form. */
    wchar_t wide[4 * HOST_NAME_SIZE];
    wchar_t encoded[HOST_NAME_SIZE];
    if (!widen(name, wide, ARRAYSIZE(wide)) ||
        !IdnToAscii(0, wide, -1, encoded, ARRAYSIZE(encoded)))
        return FLOOP_EINVAL;
    char *ascii = NULL;
    const int error = narrow(encoded, &ascii);
    if (error)
        return error;
    const CURLUcode code = curl_url_set(url, CURLUPART_HOST, ascii, 0);
    free(ascii);
    if (code == CURLUE_OUT_OF_MEMORY)
        return FLOOP_ENOMEM;
    return code == CURLUE_OK ? 0 : FLOOP_EINVAL;
}
