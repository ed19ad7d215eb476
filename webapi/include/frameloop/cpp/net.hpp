/* Sockets. <frameloop/tcp.h>, <frameloop/udp.h> and <frameloop/ipc.h> have their events and rules.
 * The detail of a server's "connection" is a stream. */
#ifndef FRAMELOOP_CPP_NET_HPP
#define FRAMELOOP_CPP_NET_HPP

#include <frameloop/cpp/stream.hpp>

namespace frameloop {

struct tcp_listen_options {
    int backlog = 0;
    bool ipv6_only = false;
};

struct ipc_listen_options {
    int backlog = 0;
};

struct udp_options {
    bool broadcast = false;
    bool reuse_address = false;
    bool ipv6_only = false;
};

namespace detail {

inline floop_tcp_listen_options plain(const tcp_listen_options &options) noexcept
{
    floop_tcp_listen_options made{};
    made.backlog = options.backlog;
    made.ipv6_only = options.ipv6_only;
    return made;
}

inline floop_ipc_listen_options plain(const ipc_listen_options &options) noexcept
{
    floop_ipc_listen_options made{};
    made.backlog = options.backlog;
    return made;
}

inline floop_udp_options plain(const udp_options &options) noexcept
{
    floop_udp_options made{};
    made.broadcast = options.broadcast;
    made.reuse_address = options.reuse_address;
    made.ipv6_only = options.ipv6_only;
    return made;
}

} // namespace detail

inline source tcp_listen(floop *loop, const text_arg &ip, int port,
                         const tcp_listen_options &options = {})
{
    const floop_tcp_listen_options plain = detail::plain(options);
    return {loop, checked(floop_tcp_listen(loop, ip.get(), port, &plain))};
}

inline promise<stream> tcp_connect(floop *loop, const text_arg &host, int port,
                                   const abort_signal &signal = {})
{
    return detail::promise_of<stream>(floop_tcp_connect, loop, host.get(), port, signal.get());
}

inline source ipc_listen(floop *loop, const text_arg &path, const ipc_listen_options &options = {})
{
    const floop_ipc_listen_options plain = detail::plain(options);
    return {loop, checked(floop_ipc_listen(loop, path.get(), &plain))};
}

inline promise<stream> ipc_connect(floop *loop, const text_arg &path,
                                   const abort_signal &signal = {})
{
    return detail::promise_of<stream>(floop_ipc_connect, loop, path.get(), signal.get());
}

inline source udp_bind(floop *loop, const text_arg &ip, int port, const udp_options &options = {})
{
    const floop_udp_options plain = detail::plain(options);
    return {loop, checked(floop_udp_bind(loop, ip.get(), port, &plain))};
}

inline void udp_send(const source &socket, const text_arg &ip, int port, std::string_view message)
{
    checked(floop_udp_send(socket.loop(), socket.get(), ip.get(), port, message.data(),
                           message.size()));
}

inline floop_address local_address(const source &socket)
{
    floop_address address{};
    checked(floop_local_address(socket.loop(), socket.get(), &address));
    return address;
}

inline floop_address peer_address(const source &socket)
{
    floop_address address{};
    checked(floop_peer_address(socket.loop(), socket.get(), &address));
    return address;
}

inline promise<std::vector<std::string>> lookup(floop *loop, const text_arg &host,
                                                const abort_signal &signal = {})
{
    return detail::promise_of<std::vector<std::string>>(floop_lookup, loop, host.get(),
                                                        signal.get());
}

} // namespace frameloop

#endif
