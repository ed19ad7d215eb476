/* The demo's long job. It knows nothing of GTK. */
#ifndef DEMO_PRIMES_H
#define DEMO_PRIMES_H

#include <frameloop/async.h>

struct primes {
    uint32_t limit;
    uint32_t reached;
    floop_signal *signal;
};

/* Fulfils with the number of primes below `limit`. `data` is a struct primes. */
floop_async_fn count_primes;

#endif
