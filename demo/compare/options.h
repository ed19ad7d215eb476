/* The command line. */
#ifndef COMPARE_OPTIONS_H
#define COMPARE_OPTIONS_H

#include <frameloop/loop.h>

#include "settings.h"

struct options {
    double seconds; /* 0 means until the window is closed */
    double load;
    floop_clamp clamp;
    struct settings settings;
    const char *screenshot;
    bool json;
    bool help;
};

/* If the command line is bad, says why on standard error and returns false. */
bool options_parse(int argc, char **argv, struct options *options);

void options_print_help(void);

#endif
