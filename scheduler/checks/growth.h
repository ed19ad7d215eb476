/* Noticing that a program's memory does not stay flat, and saying why. */
#ifndef SCHEDULER_CHECKS_GROWTH_H
#define SCHEDULER_CHECKS_GROWTH_H

#include "scheduler/checks/ledger.h"

/* Takes in the latest count. Returns true once for each long rise. */
bool trend_turns_alarming(struct trend *trend, size_t count);

/* The caller holds the ledger's lock. */
void growth_report_site(const struct site *site);

void growth_report_ids(const floop *loop);

#endif
