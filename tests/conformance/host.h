/* A main loop of the runner's own, which drives frameloop as an embedding program would. */
#ifndef CONFORMANCE_HOST_H
#define CONFORMANCE_HOST_H

#include "run.h"

/* Dispatches until nothing is left. */
void run_as_host(struct run *run, double budget_ms);

#endif
