/* The calls on sockets that differ from POSIX's. libuv has started Winsock by the time a loop
 * exists. */
#include "scheduler/platform/libuv/socket_calls.h"

#include <string.h>

#include "scheduler/platform/windows/channel.h"
#include "scheduler/platform/windows/errors.h"

#include <mstcpip.h> /* It needs Winsock's header first. */

/* ntdll exports this, and only the driver kit declares it. GetVersionExW would say Windows 8. */
/* NOLINTNEXTLINE(readability-identifier-naming) */
LONG NTAPI RtlGetVersion(OSVERSIONINFOW *version);

enum {
    LOOPBACK_NETWORK = 127,
    FIRST_BUILD_TO_ASK_ONCE = 16299,
};

const bool restart_needs_shared_port = false;

/* MinGW's headers lack this. */
#ifndef SIO_UDP_NETRESET
#define SIO_UDP_NETRESET _WSAIOW(IOC_VENDOR, 15)
#endif

/* A datagram that finds no listener, or that runs out of hops, would otherwise make the socket's
 * next read fail. */
static void ignore_refusals(SOCKET socket)
{
    BOOL reports = FALSE;
    DWORD unused = 0;
    WSAIoctl(socket, SIO_UDP_CONNRESET, &reports, sizeof reports, NULL, 0, &unused, NULL, NULL);
    WSAIoctl(socket, SIO_UDP_NETRESET, &reports, sizeof reports, NULL, 0, &unused, NULL, NULL);
}

int socket_create(int family, int type, floop_descriptor *opened)
{
    *opened =
        WSASocketW(family, type, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (*opened == INVALID_SOCKET)
        return socket_last_error();
    u_long never_waits = 1;
    ioctlsocket(*opened, (long)FIONBIO, &never_waits);
    if (type == SOCK_DGRAM)
        ignore_refusals(*opened);
    return 0;
}

bool is_socket(floop_descriptor fd)
{
    int type = 0;
    int size = sizeof type;
    return getsockopt(fd, SOL_SOCKET, SO_TYPE, (char *)&type, &size) == 0;
}

void socket_discard(floop_descriptor socket)
{
    closesocket(socket);
}

/* Other systems take an address of all zeros for this machine's, and Windows refuses it. */
static union address reachable(const struct sockaddr *given, unsigned size)
{
    union address address;
    memcpy(&address, given, size);
    if (given->sa_family == AF_INET && address.v4.sin_addr.s_addr == INADDR_ANY)
        address.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    else if (given->sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&address.v6.sin6_addr))
        address.v6.sin6_addr = in6addr_loopback;
    return address;
}

ptrdiff_t socket_send_datagram(floop_descriptor socket, const char *bytes, size_t size,
                               const struct sockaddr *to, unsigned to_size)
{
    const union address address = reachable(to, to_size);
    return sendto(socket, bytes, size < INT_MAX ? (int)size : INT_MAX, 0, &address.any,
                  (int)to_size);
}

int socket_last_error(void)
{
    return error_from_windows((DWORD)WSAGetLastError());
}

static bool is_loopback(const union address *address)
{
    return address->any.sa_family == AF_INET ? address->v4.sin_addr.s_net == LOOPBACK_NETWORK
                                             : IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

/* Windows asks again when a connect is refused, and so takes two seconds to fail. */
static void take_first_refusal(SOCKET socket)
{
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    RtlGetVersion(&version);
    /* This is TCP_INITIAL_RTO_PARAMETERS, which libuv's header hides. */
    struct {
        USHORT round_trip;
        UCHAR retries;
    } once = {TCP_INITIAL_RTO_UNSPECIFIED_RTT, TCP_INITIAL_RTO_NO_SYN_RETRANSMISSIONS};
    DWORD unused = 0;
    if (version.dwBuildNumber >= FIRST_BUILD_TO_ASK_ONCE)
        WSAIoctl(socket, SIO_TCP_INITIAL_RTO, &once, sizeof once, NULL, 0, &unused, NULL, NULL);
}

bool socket_begin_to_connect(floop_descriptor socket, const struct sockaddr *to, unsigned to_size)
{
    const union address address = reachable(to, to_size);
    if (is_loopback(&address))
        take_first_refusal(socket);
    return connect(socket, &address.any, (int)to_size) == 0 || WSAGetLastError() == WSAEWOULDBLOCK;
}

int socket_make_channel(struct poller *poller, floop_descriptor socket, struct channel **opened)
{
    const int error = socket_channel_open(poller, socket, opened);
    if (error)
        closesocket(socket);
    return error;
}

int socket_connect_error(const struct channel *socket)
{
    int number = 0;
    int size = sizeof number;
    if (getsockopt(socket_of_channel(socket), SOL_SOCKET, SO_ERROR, (char *)&number, &size) != 0)
        return socket_last_error();
    return number ? error_from_windows((DWORD)number) : 0;
}
