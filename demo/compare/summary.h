/* The results, on standard output. Each returns false if they could not be written. */
#ifndef COMPARE_SUMMARY_H
#define COMPARE_SUMMARY_H

#include "lanes.h"

bool summary_print_table(const struct lanes *lanes, double load_percent);
bool summary_print_json(const struct lanes *lanes);

#endif
