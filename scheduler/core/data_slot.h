/* The one pointer that the program may keep with a loop. */
#ifndef SCHEDULER_CORE_DATA_SLOT_H
#define SCHEDULER_CORE_DATA_SLOT_H

#include "scheduler/state.h"

/* Empties the slot, and then runs its release function. */
void data_slot_clear(floop *loop);

#endif
