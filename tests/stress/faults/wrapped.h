/* Defining the function that the linker puts in place of one of the system's. wrap.py finds the
 * calls to wrap by the lines that start with these macros. */
#ifndef STRESS_FAULTS_WRAPPED_H
#define STRESS_FAULTS_WRAPPED_H

#include <errno.h>

#include "faults.h"

enum {
    NEW_DESCRIPTOR = NO_DESCRIPTORS | NO_SYSTEM_FILES | NO_MEMORY
};

/* A body follows. */
#define WRAP(name, type, parameters)                      \
    extern __typeof__(name) __real_##name, __wrap_##name; \
    type __wrap_##name parameters

/* For a call that gives `failure` and does nothing, if one of the `possible` faults strikes. */
#define MAY_GIVE(name, type, failure, possible, parameters, arguments)        \
    WRAP(name, type, parameters)                                              \
    {                                                                         \
        return strike(#name, possible) ? (failure) : __real_##name arguments; \
    }

#define MAY_FAIL(name, possible, parameters, arguments) \
    MAY_GIVE(name, int, -1, possible, parameters, arguments)

#endif
