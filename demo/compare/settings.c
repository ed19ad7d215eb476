#include "settings.h"

#include <math.h>
#include <stdio.h>

void settings_next_cap(struct settings *settings)
{
    const double cap = settings->cap;
    if (isinf(cap))
        settings->cap = 0;
    else if (cap == 0 || cap > 30)
        settings->cap = 30;
    else
        settings->cap = cap > 20 ? 20 : INFINITY;
}

void settings_next_preference(struct settings *settings)
{
    settings->preference = settings->preference == FLOOP_PREFER_LATENCY ? FLOOP_PREFER_SMOOTHNESS
                                                                        : FLOOP_PREFER_LATENCY;
}

bool settings_equal(const struct settings *a, const struct settings *b)
{
    return a->cap == b->cap && a->uneven == b->uneven && a->preference == b->preference;
}

struct settings_names settings_name(const struct settings *settings)
{
    struct settings_names names = {
        .drawing = settings->uneven ? "uneven" : "steady",
        .preference = settings->preference == FLOOP_PREFER_LATENCY ? "latency" : "smoothness",
    };
    if (settings->cap == 0 || isinf(settings->cap))
        snprintf(names.cap, sizeof names.cap, "%s", settings->cap == 0 ? "display rate" : "none");
    else
        snprintf(names.cap, sizeof names.cap, "%g fps", settings->cap);
    return names;
}
