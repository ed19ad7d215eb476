#include "webapi/net/address.h"

#include <stdio.h>
#include <string.h>

#include <frameloop/error.h>
#include <frameloop/extend.h>

int address_check_port(int port, const char *call)
{
    if (port < 0 || port > UINT16_MAX)
        return floop_fail(FLOOP_EINVAL, "%s: port %d is not in 0 to 65535", call, port);
    return 0;
}

bool address_from_literal(union address *address, const char *ip, int port)
{
    return uv_ip4_addr(ip, port, &address->v4) == 0 || uv_ip6_addr(ip, port, &address->v6) == 0;
}

int address_parse(union address *address, const char *ip, int port, const char *call)
{
    if (!ip)
        return floop_fail(FLOOP_EINVAL, "%s: the address is NULL", call);
    if (!address_from_literal(address, strcmp(ip, "localhost") == 0 ? "127.0.0.1" : ip, port))
        return floop_fail(FLOOP_EINVAL, "%s: \"%s\" is not an IP address", call, ip);
    return address_check_port(port, call);
}

void address_set_port(union address *address, int port)
{
    if (address->any.sa_family == AF_INET6)
        address->v6.sin6_port = htons((uint16_t)port);
    else
        address->v4.sin_port = htons((uint16_t)port);
}

floop_address address_to_public(const union address *address)
{
    floop_address text = {0};
    const bool is_v6 = address->any.sa_family == AF_INET6;
    text.port = ntohs(is_v6 ? address->v6.sin6_port : address->v4.sin_port);
    uv_ip_name(&address->any, text.ip, sizeof text.ip);

    char zone[UV_IF_NAMESIZE];
    size_t zone_size = sizeof zone;
    const size_t length = strlen(text.ip);
    if (is_v6 && address->v6.sin6_scope_id &&
        uv_if_indextoname(address->v6.sin6_scope_id, zone, &zone_size) == 0)
        snprintf(text.ip + length, sizeof text.ip - length, "%%%s", zone);
    return text;
}

struct address_label address_label(const union address *address)
{
    struct address_label label;
    const floop_address text = address_to_public(address);
    snprintf(label.text, sizeof label.text,
             address->any.sa_family == AF_INET6 ? "[%s]:%d" : "%s:%d", text.ip, text.port);
    return label;
}
