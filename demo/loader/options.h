/* The command line. */
#ifndef LOADER_OPTIONS_H
#define LOADER_OPTIONS_H

struct options {
    int rounds;
    double seconds; /* 0 for no limit */
    const char *screenshot;
};

/* Exits after --help or a bad flag. */
struct options parse_options(int argc, char **argv);

#endif
