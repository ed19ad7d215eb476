/* Reading the values of command-line flags. Needs no SDL. */
#ifndef DEMO_FLAGS_H
#define DEMO_FLAGS_H

#include <stdbool.h>

/* The exit status for a bad command line. */
#define DEMO_EXIT_USAGE 2

/* Reads all of `text` as a number from `low` to `high`. If it is not one, says so on standard
 * error, naming `flag`, and returns false. */
bool demo_parse_number(const char *flag, const char *text, double low, double high, double *value);

#endif
