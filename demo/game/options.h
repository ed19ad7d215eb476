/* The command line. */
#ifndef GAME_OPTIONS_H
#define GAME_OPTIONS_H

#include <stdbool.h>

struct options {
    bool autoplay;
    double seconds; /* 0 for no limit */
    unsigned seed;
    const char *screenshot;
};

/* Exits after --help or a bad flag. */
struct options parse_options(int argc, char **argv);

#endif
