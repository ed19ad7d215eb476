/* usage: floop-web-bench MS
 *
 * Animates under endless tasks of 1 ms, and prints each frame's time and then the time that the
 * tasks took. endless.js does the same in JavaScript. */
#include <stdio.h>
#include <stdlib.h>

#include <frameloop/frameloop.h>

enum {
    MOST_FRAMES = 10000
};

static double stamps[MOST_FRAMES];
static int frames;
static double duration, worked;

static void work(floop *loop, void *data)
{
    const double start = floop_now(loop);
    double spent = 0;
    while (spent < 1)
        spent = floop_now(loop) - start;
    worked += spent;
    floop_post_task(loop, work, NULL, NULL);
}

static void draw(floop *loop, const floop_frame *frame, void *data)
{
    if (frames == 0)
        floop_post_task(loop, work, NULL, NULL);
    stamps[frames++] = frame->time;
    if (frame->time - stamps[0] < duration && frames < MOST_FRAMES)
        floop_request_animation_frame(loop, draw, NULL);
    else
        floop_stop(loop);
}

int main(int argc, char **argv)
{
    duration = argc > 1 ? strtod(argv[1], NULL) : 0;
    floop *loop = floop_create(NULL);
    floop_request_animation_frame(loop, draw, NULL);
    const int error = floop_run(loop);
    for (int i = 0; i < frames; i++)
        printf("%f ", stamps[i]);
    printf("%f\n", worked);
    floop_destroy(loop);
    return error != 0;
}
