/* Decides when motion events come faster than the program hears them, by the loop's clock.
 *
 * Motion may take 1 ms of a frame, or 8 ms outside one, before the queue has been emptied. What
 * would not fit is merged. If even one event takes more than the frame's share, a flood is heard
 * only in frames, because a call just before a frame would make that frame late. */
#ifndef WEBAPI_SDL_OVERLOAD_H
#define WEBAPI_SDL_OVERLOAD_H

#include <frameloop/base.h>

void overload_reset(void);

/* True if the motion event that is next to be heard should take in those that follow it. */
bool overload_should_merge(const floop *loop);

/* Call these around the delivery of a motion event that stands for `count` of SDL's, with the
 * microtasks of its listeners. Ending is harmless if none has begun. */
void overload_begin_motion(const floop *loop, int count);
void overload_end_motion(const floop *loop);

/* Call this after each listener, with the time at which it was called. */
void overload_note_listener(const floop *loop, double began);

/* Call this first in each gather, which shows that the loop has left the delivery for a while. */
void overload_note_gather(void);

/* Call this when every event that was gathered has been heard. */
void overload_note_caught_up(void);

/* Returns the milliseconds for which motion should be left to a frame that is requested, or 0. */
double overload_wait_for_frame(const floop *loop);

#endif
