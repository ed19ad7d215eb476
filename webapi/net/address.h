/* Socket addresses, to and from text. */
#ifndef WEBAPI_NET_ADDRESS_H
#define WEBAPI_NET_ADDRESS_H

#include <frameloop/net.h>

#include "scheduler/platform/sockets.h"

/* An address with its port, for messages: "127.0.0.1:80" or "[::1]:80". */
struct address_label {
    char text[sizeof(floop_address) + 8];
};

/* Fails, naming `call`, unless `port` is from 0 to 65535. */
int address_check_port(int port, const char *call);

/* Stores `ip` and `port` in `address`. Returns false if `ip` is not an IPv4 or IPv6 address. */
bool address_from_literal(union address *address, const char *ip, int port);

/* Checks and stores the `ip` and `port` of a public call, or fails naming `call`. It accepts
 * "localhost" for 127.0.0.1. */
int address_parse(union address *address, const char *ip, int port, const char *call);

void address_set_port(union address *address, int port);

floop_address address_to_public(const union address *address);
struct address_label address_label(const union address *address);

#endif
