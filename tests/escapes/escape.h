/* Leaving a callback without returning. by_longjmp.c and by_throw.cpp each implement this. */
#ifndef TESTS_ESCAPES_ESCAPE_H
#define TESTS_ESCAPES_ESCAPE_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Goes back to the innermost `escapes_from`. */
void escape(void);

/* Calls `fn`, and returns whether it was left by `escape`. */
bool escapes_from(floop_fn *fn, floop *loop, void *data);

FLOOP_END_DECLS

#endif
