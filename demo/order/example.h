/* An example is a small program. `start` plays the part of its main function; then the loop runs
 * until nothing is left. */
#ifndef ORDER_EXAMPLE_H
#define ORDER_EXAMPLE_H

#include <frameloop/frameloop.h>

struct example {
    const char *name;
    const char *rule;
    void (*start)(floop *loop);
    floop_options options;
    bool needs_real_time; /* it shows sleeping, or work on other threads */
};

/* Each list ends with an entry that has no name. */
extern const struct example frame_examples[];
extern const struct example phase_examples[];
extern const struct example tick_examples[];
extern const struct example socket_examples[];
extern const struct example pool_examples[];

#endif
