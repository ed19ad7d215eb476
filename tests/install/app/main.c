/* A user's program, in the common subset of C and C++. */
#include <stdio.h>

#include <frameloop/frameloop.h>

static void on_microtask(floop *loop, void *out)
{
    (void)loop;
    fputs("microtask ", (FILE *)out);
}

static void on_frame(floop *loop, const floop_frame *frame, void *out)
{
    (void)loop;
    (void)frame;
    fputs("frame ", (FILE *)out);
}

static void on_timeout(floop *loop, void *out)
{
    (void)loop;
    fputs("timeout ", (FILE *)out);
}

static floop_result wait_a_little(floop *loop, void *out)
{
    const floop_result slept = floop_await(floop_sleep(loop, 20, NULL));
    fputs("async\n", (FILE *)out);
    return slept;
}

int main(void)
{
    floop *loop = floop_create(NULL);
    floop_set_timeout(loop, on_timeout, 10, stdout);
    floop_request_animation_frame(loop, on_frame, stdout);
    floop_queue_microtask(loop, on_microtask, stdout);
    const int error = floop_run_until(floop_async(loop, wait_a_little, stdout)).error;
    floop_destroy(loop);
    return error != 0;
}
