/* A stand-in for a disk or a keyboard: real I/O that arrives when an example wants it. */
#ifndef ORDER_DEVICE_H
#define ORDER_DEVICE_H

#include <frameloop/frameloop.h>

/* A descriptor turns readable after `ms`, and `fn` is called once, from its watch. */
void when_device_is_ready(floop *loop, double ms, void (*fn)(floop *loop));

#endif
