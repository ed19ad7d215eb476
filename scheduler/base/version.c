/* The version that the library was built as. */
#include <frameloop/version.h>

int floop_version(void)
{
    return FLOOP_VERSION;
}
