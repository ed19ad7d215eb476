/* The choices about frames that both a flag and a key can make, and their names. */
#ifndef COMPARE_SETTINGS_H
#define COMPARE_SETTINGS_H

#include <frameloop/frames.h>

struct settings {
    double cap; /* for floop_set_frame_rate: 0 is the display's rate, and INFINITY is uncapped */
    bool uneven;
    floop_frame_preference preference;
};

struct settings_names {
    char cap[24];
    const char *drawing;
    const char *preference;
};

/* Steps down through the display's rate, 30 fps and 20 fps, then to uncapped, and round again. */
void settings_next_cap(struct settings *settings);

void settings_next_preference(struct settings *settings);

bool settings_equal(const struct settings *a, const struct settings *b);

struct settings_names settings_name(const struct settings *settings);

#endif
