/* Everything that the window and the results show. */
#ifndef COMPARE_STATE_H
#define COMPARE_STATE_H

#include "lanes.h"
#include "load.h"
#include "pace.h"
#include "settings.h"

struct state {
    struct settings settings; /* those under which the lanes and the pace have been counted */
    struct lanes lanes;
    struct pace pace;
    struct load load;
};

#endif
