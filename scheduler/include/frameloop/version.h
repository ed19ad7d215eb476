/* The library's version, as a program is compiled and as it runs.
 *
 *     #if FLOOP_VERSION >= FLOOP_VERSION_OF(1, 1, 0) */
#ifndef FRAMELOOP_VERSION_H
#define FRAMELOOP_VERSION_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* The version of these headers. */
#define FLOOP_VERSION_MAJOR 1
#define FLOOP_VERSION_MINOR 1
#define FLOOP_VERSION_PATCH 0

/* A version as one number, which is higher for a later one: 1.2.3 is 1002003. */
#define FLOOP_VERSION_OF(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))

/* The version of these headers as such a number. */
#define FLOOP_VERSION \
    FLOOP_VERSION_OF(FLOOP_VERSION_MAJOR, FLOOP_VERSION_MINOR, FLOOP_VERSION_PATCH)

/* The FLOOP_VERSION of the library that is loaded. Any thread may ask. */
FLOOP_API int floop_version(void);

FLOOP_END_DECLS

#endif
