/* Keeps the C++ header's view of a thread true as its loops come and go. */
#ifndef WEBAPI_CXX_SUPPORT_H
#define WEBAPI_CXX_SUPPORT_H

#include <frameloop/base.h>

void cxx_support_add_loop(floop *loop);

/* Call it once the loop's last release function has run. It does not look into the loop. */
void cxx_support_remove_loop(uintptr_t address);

#endif
