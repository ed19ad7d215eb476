/* The results, on standard output. Each returns false if they could not be written. */
#ifndef COMPARE_SUMMARY_H
#define COMPARE_SUMMARY_H

#include "state.h"

bool summary_print_table(const struct state *state);
bool summary_print_json(const struct state *state);

#endif
