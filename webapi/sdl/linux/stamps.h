/* Puts a server's timestamps, whose clock is unknown, on the loop's clock.
 *
 * An event is heard some time after its stamp, and the longer the busier the loop is. The least
 * recent delay is the one that the loop added nothing to. */
#ifndef WEBAPI_SDL_LINUX_STAMPS_H
#define WEBAPI_SDL_LINUX_STAMPS_H

enum {
    RECENT_DELAYS = 32
};

/* All zero is a fresh one. Times are ms. */
struct stamps {
    double last;
    double delays[RECENT_DELAYS];
    unsigned count;
};

/* When an event that was heard at `now` would have been heard by an idle loop. That is never
 * before it was `asked` for. */
double stamps_convert(struct stamps *stamps, double stamp, double asked, double now);

#endif
