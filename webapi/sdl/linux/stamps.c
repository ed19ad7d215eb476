#include "webapi/sdl/linux/stamps.h"

double stamps_convert(struct stamps *stamps, double stamp, double asked, double now)
{
    /* The server's clock has wrapped around, or stands still. */
    if (stamp <= stamps->last)
        stamps->count = 0;
    stamps->last = stamp;
    stamps->delays[stamps->count++ % RECENT_DELAYS] = now - stamp;
    double least = now - stamp;
    for (unsigned i = 0; i < stamps->count && i < RECENT_DELAYS; i++)
        least = stamps->delays[i] < least ? stamps->delays[i] : least;
    /* KWin gives the time of its last present, however long it has rested since. */
    return stamp + least < asked ? now : stamp + least;
}
