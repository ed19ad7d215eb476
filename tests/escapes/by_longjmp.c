#include <setjmp.h>

#include "escape.h"

static jmp_buf *innermost;

void escape(void)
{
    longjmp(*innermost, 1);
}

bool escapes_from(floop_fn *fn, floop *loop, void *data)
{
    jmp_buf *const outer = innermost;
    jmp_buf here;
    innermost = &here;
    if (setjmp(here)) {
        innermost = outer;
        return true;
    }
    fn(loop, data);
    innermost = outer;
    return false;
}
