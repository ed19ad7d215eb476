/* Uneven drawing: most frames are cheap, and a few take up to 60% of the display's period. */
#ifndef COMPARE_UNEVEN_H
#define COMPARE_UNEVEN_H

#include <frameloop/frameloop.h>

struct uneven {
    unsigned short random[3];
};

/* Every run gets the same series of costs. */
#define UNEVEN_SEED ((struct uneven){{0x330e, 0xabcd, 0x1234}})

/* Keeps busy until the drawing that began at `began_ms` has taken the next cost in the series. */
void uneven_prolong(struct uneven *uneven, const floop *loop, double began_ms, double period_ms);

#endif
