/* The one descriptor that a host watches. It is readable when it has been rung, or when the
 * descriptor behind it is. */
#ifndef SCHEDULER_PLATFORM_LINUX_DOORBELL_H
#define SCHEDULER_PLATFORM_LINUX_DOORBELL_H

#include <stdbool.h>

/* All zero is a closed doorbell, which ignores every call but doorbell_open. */
struct doorbell {
    bool open;
    bool ringing;
    bool muted;
    int fd;
    int bell;
    int behind;
};

/* Returns 0 or a negative errno. */
int doorbell_open(struct doorbell *doorbell, int behind);
void doorbell_close(struct doorbell *doorbell);

void doorbell_ring(struct doorbell *doorbell, bool ringing);

/* While it is muted, the descriptor is never readable. */
void doorbell_mute(struct doorbell *doorbell, bool muted);

#endif
