/* Socket addresses, to and from text. */
#ifndef WEBAPI_NET_ADDRESS_H
#define WEBAPI_NET_ADDRESS_H

#include <frameloop/net.h>

#include "scheduler/platform/sockets.h"

/* As "127.0.0.1:80" or "[::1]:80". */
struct address_label {
    char text[sizeof(floop_address) + 8];
};

/* Fails, naming `call`, unless `port` is one. */
int address_check_port(int port, const char *call);

/* Whether `ip` is an IPv4 or IPv6 address, which it then stores. */
bool address_from_literal(union address *address, const char *ip, int port);

/* Takes a caller's `ip` and `port`, or fails, naming `call`. */
int address_parse(union address *address, const char *ip, int port, const char *call);

void address_set_port(union address *address, int port);

floop_address address_to_public(const union address *address);
struct address_label address_label(const union address *address);

#endif
