/* A plug-in with a C++ runtime of its own, which the library cannot see. */
#include <frameloop/frameloop.hpp>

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

extern "C" __attribute__((visibility("default"))) int exceptions_stay_apart(floop *loop)
{
    /* A closure that has run must leave nothing that points into the plug-in. */
    frameloop::loop_ref(loop).post_task([held = std::make_shared<int>()] {});
    static double delays[] = {5, 20};
    const floop_result both = floop_run_until(
        floop_all(loop, FLOOP_PROMISES(floop_async(loop, rethrow_after_sleep, &delays[0]),
                                       floop_async(loop, rethrow_after_sleep, &delays[1]))));
    return both.size == 2 && both.items[0].number == 5 && both.items[1].number == 20 ? 1 : 0;
}
