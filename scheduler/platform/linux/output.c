/* Writing traces and reports, so that a write that fails raises no signal. */
#include "scheduler/platform/output.h"

#include "scheduler/platform/files.h"
#include "scheduler/platform/libuv/system.h"

void output_report(const char *message)
{
    const bool was_blocked = sigpipe_block();
    (void)fprintf(stderr, "frameloop: %s\n", message);
    /* If the program has given stderr a buffer, the write would otherwise come later, unguarded. */
    (void)fflush(stderr);
    sigpipe_unblock(was_blocked);
}

static ssize_t write_through(void *file, const char *bytes, size_t size)
{
    const bool was_blocked = sigpipe_block();
    const size_t written = fwrite(bytes, 1, size, file);
    sigpipe_unblock(was_blocked);
    return (ssize_t)written;
}

static int close_through(void *file)
{
    return fclose(file);
}

FILE *file_open_output(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return NULL;
    /* Only the outer stream buffers, so nothing is written outside write_through. */
    (void)setvbuf(file, NULL, _IONBF, 0);
    FILE *guarded = fopencookie(
        file, "w", (cookie_io_functions_t){.write = write_through, .close = close_through});
    if (!guarded) {
        (void)fclose(file);
        errno = ENOMEM;
    }
    return guarded;
}
