/* Counting the channels that wait to write, each of which keeps its loop alive. */
#ifndef SCHEDULER_PLATFORM_COMMON_CHANNEL_EVENTS_H
#define SCHEDULER_PLATFORM_COMMON_CHANNEL_EVENTS_H

#include "scheduler/platform/channel.h"

/* Sets the events that a channel watches. Returns false if they are the same as before. */
static inline bool change_watched_events(unsigned char *watched, unsigned events, size_t *writers)
{
    if (events == *watched)
        return false;
    *writers -= (*watched & CHANNEL_WRITABLE) != 0;
    *writers += (events & CHANNEL_WRITABLE) != 0;
    *watched = (unsigned char)events;
    return true;
}

#endif
