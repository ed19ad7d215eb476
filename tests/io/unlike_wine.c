/* What Windows does and Wine does not. Stand-ins for the system's calls play those parts. */
#include "file_kit.h"

#include <mstcpip.h>

#define UDP_NETRESET _WSAIOW(IOC_VENDOR, 15)

static bool is_unspecified(const struct sockaddr *to)
{
    WSASetLastError(WSAEADDRNOTAVAIL);
    return ((const struct sockaddr_in *)to)->sin_addr.s_addr == INADDR_ANY;
}

static int connect_strictly(SOCKET fd, const struct sockaddr *to, int size)
{
    return is_unspecified(to) ? -1 : connect(fd, to, size);
}

static int send_strictly(SOCKET fd, const char *bytes, int size, int flags,
                         const struct sockaddr *to, int to_size)
{
    return is_unspecified(to) ? -1 : sendto(fd, bytes, size, flags, to, to_size);
}

static int note_control(SOCKET fd, DWORD code, void *in, DWORD in_size, void *out, DWORD out_size,
                        DWORD *count, OVERLAPPED *call, LPWSAOVERLAPPED_COMPLETION_ROUTINE done)
{
    if (code == SIO_TCP_INITIAL_RTO &&
        ((UCHAR *)in)[sizeof(USHORT)] == TCP_INITIAL_RTO_NO_SYN_RETRANSMISSIONS)
        note("once");
    if (code == UDP_NETRESET && !*(BOOL *)in)
        note("quiet");
    return WSAIoctl(fd, code, in, in_size, out, out_size, count, call, done);
}

static LONG NTAPI give_version(OSVERSIONINFOW *version)
{
    version->dwBuildNumber = 19045;
    return 0;
}

static BOOL WINAPI give_no_unique_id(HANDLE file, FILE_INFO_BY_HANDLE_CLASS class, void *info,
                                     DWORD size)
{
    const BOOL is_known = GetFileInformationByHandleEx(file, class, info, size);
    if (is_known && class == FileIdInfo)
        memset(&((FILE_ID_INFO *)info)->FileId, 0xFF, sizeof(FILE_ID_128));
    return is_known;
}

__attribute__((constructor)) static void replace_calls(void)
{
    replace_import(CORE_DLL, "connect", (any_fn *)connect_strictly);
    replace_import(CORE_DLL, "sendto", (any_fn *)send_strictly);
    replace_import(CORE_DLL, "WSAIoctl", (any_fn *)note_control);
    replace_import(CORE_DLL, "RtlGetVersion", (any_fn *)give_version);
    replace_import(CORE_DLL, "GetFileInformationByHandleEx", (any_fn *)give_no_unique_id);
}

TEST(connect_to_the_unspecified_address_asks_this_machine_once)
{
    int port = 0;
    const int reserved = reserve_port(&port);
    assert_int_equal(settle(loop, floop_tcp_connect(loop, "0.0.0.0", port, NULL)).error,
                     FLOOP_ECONNREFUSED);
    assert_log("once");
    close_socket((floop_descriptor)reserved);
}

TEST(datagram_to_the_unspecified_address_stays_on_this_machine)
{
    const floop_id socket = floop_udp_bind(loop, "127.0.0.1", 0, NULL);
    assert_log("quiet");
    floop_on(loop, socket, "message", log_detail, NULL);
    assert_ok(floop_udp_send(loop, socket, "0.0.0.0", port_of(loop, socket), "x", 1));
    run_until_logged(loop, "message=x");
}

TEST(files_with_no_unique_id_are_not_taken_for_one)
{
    enter_scratch();
    make_file("new", "new");
    make_file("old", "old");
    assert_done(floop_copy(loop, "new", "old", NULL, NULL));
    assert_holds("old", "new");
}
