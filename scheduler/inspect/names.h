/* How phases and kinds are shown to the program. */
#ifndef SCHEDULER_INSPECT_NAMES_H
#define SCHEDULER_INSPECT_NAMES_H

#include "scheduler/state.h"

floop_phase shown_phase(enum phase phase);
floop_kind shown_kind(enum kind kind);

#endif
