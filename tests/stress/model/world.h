/* Where the library plays. The test is linked once with each of world_virtual.c and world_fake.c.
 */
#ifndef MODEL_WORLD_H
#define MODEL_WORLD_H

#include "play.h"

/* True if a loop that has runnable tasks asks for I/O only every half slice. */
extern const bool world_skips_polls;

/* Plays a program on the library, and leaves the trace that the reference must match. */
void world_play(const struct program *program, struct trace *trace, FILE *echo);

floop *world_create_loop(floop_options options);

/* As floop_advance. */
int world_work(floop *loop, int ms);

/* Exits if the callback that has just begun should not have. */
void world_check_callback(floop *loop);

#endif
