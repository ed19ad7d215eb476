/* Awaits a timer and a save, and then exits with 7, whatever it was linked with. */
#include <frameloop/frameloop.h>

static floop_result save(floop *loop, void *data)
{
    floop_await(floop_sleep(loop, 10, NULL));
    floop_await(floop_write_file(loop, "file", "old", 3, NULL));
    return floop_await(floop_write_file(loop, "file", "new", 3, NULL));
}

int main(void)
{
    floop *loop = floop_create(NULL);
    const int error = floop_run_until(floop_async(loop, save, NULL)).error;
    floop_destroy(loop);
    return error ? 1 : 7;
}
