/* Wakes the loop for input that something else has read from the display's socket.
 *
 * Any thread that waits in XCB reads all that arrives, and queues the events. Mesa's Vulkan driver
 * has such a thread. On Wayland NVIDIA's driver has one, and so has SDL3, for the cursor. If such a
 * thread reads first, epoll finds the socket empty and goes back to sleep. But the kernel can also
 * send a signal for each arrival, and no reader can take that away. A thread of ours waits for the
 * signal, and wakes the loop unless that has soon pumped by itself. */
#ifndef WEBAPI_SDL_LINUX_ARRIVALS_H
#define WEBAPI_SDL_LINUX_ARRIVALS_H

#include <stdbool.h>

/* Does nothing if no thread can be started, or if the program has the socket's signals sent to
 * itself. The loop then still wakes for all input that stays in the socket. `fd` must stay open
 * until arrivals_stop, which is harmless if nothing was started. */
void arrivals_start(int fd);
void arrivals_stop(void);

/* True from a start that succeeded until the stop. */
bool arrivals_are_heard(void);

/* Call this just before each SDL_PumpEvents. `may_sleep` is false if the loop is sure to pump again
 * before it sleeps. A pump may miss input that another thread is about to read, so this returns the
 * milliseconds after which to pump again, or INFINITY. */
double arrivals_before_pump(bool may_sleep);

#endif
