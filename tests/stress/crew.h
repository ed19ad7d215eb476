/* A few threads that run one function. cmocka's assertions are for the main thread, so the others
 * use `expect`, and joining them asserts that every one held. */
#ifndef STRESS_CREW_H
#define STRESS_CREW_H

#include "support.h"

enum {
    CREW_SIZE = 4
};

typedef void crew_fn(int member, void *data);

void start_crew(int size, crew_fn *fn, void *data);
void join_crew(void);

#define expect(condition) note_expectation(condition, __FILE__ ": " #condition)
void note_expectation(bool held, const char *text);

/* Sends, and waits for room while the queue is full. */
int send_patiently(floop_sender *sender, floop_fn *fn, void *data, floop_release_fn *release);

#endif
