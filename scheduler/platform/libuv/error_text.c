/* What libuv's error codes mean. */
#include <uv.h>

#include <frameloop/error.h>

#include "scheduler/platform/process.h"

_Static_assert((int)FLOOP_ENOHOST == (int)UV_EAI_NONAME, "look-ups pass libuv's code on");

/* uv_strerror leaks a string for each code that it does not know, so its table is read directly. */
const char *system_error_text(int code)
{
#define ROW(name, text) {UV_##name, text},
    static const struct {
        int code;
        const char *text;
    } rows[] = {UV_ERRNO_MAP(ROW){-EDQUOT, "disk quota exceeded"}};
#undef ROW
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (rows[i].code == code)
            return rows[i].text;
    }
    return NULL;
}
