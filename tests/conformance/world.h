/* Where the cases run. The runner is linked once with each of world_virtual.c and world_fake.c. */
#ifndef CONFORMANCE_WORLD_H
#define CONFORMANCE_WORLD_H

#include "run.h"

/* These words end the sentence "Runs each case". */
extern const char world_description[];

floop *world_create_loop(floop_options options);

/* Moves the clock, as if the running code had worked for `ms`. */
void world_work(struct run *run, double ms);

/* Waits as a host does before it dispatches. */
void world_wait(struct run *run);

/* Fails the run if the callback that has just begun should not have. */
void world_check_callback(struct run *run);

/* Adds `count` sockets to the run, which do not keep its loop alive. */
void world_open_sockets(struct run *run, size_t count);

/* Destroys a socket. The step's callback hears it close. */
void world_close_socket(struct step *step, floop_id socket);

#endif
