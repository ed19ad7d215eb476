/* A plug-in with a C++ runtime of its own, which the library cannot see. */
#include <frameloop/frameloop.h>

static floop_result rethrow_after_sleep(floop *loop, void *ms)
{
    try {
        try {
            throw *static_cast<double *>(ms); /* NOLINT(misc-throw-by-value-catch-by-reference) */
        } catch (double) {
            floop_await(floop_sleep(loop, *static_cast<double *>(ms), nullptr));
            throw;
        }
    } catch (double caught) {
        return floop_number(caught);
    }
}

extern "C" int exceptions_stay_apart(floop *loop)
{
    static double delays[] = {5, 20};
    const floop_result both = floop_run_until(
        floop_all(loop, FLOOP_PROMISES(floop_async(loop, rethrow_after_sleep, &delays[0]),
                                       floop_async(loop, rethrow_after_sleep, &delays[1]))));
    return both.size == 2 && both.items[0].number == 5 && both.items[1].number == 20 ? 1 : 0;
}
