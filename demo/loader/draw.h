/* The loader's window. */
#ifndef LOADER_DRAW_H
#define LOADER_DRAW_H

#include "jobs.h"
#include "screen.h"

enum {
    WINDOW_WIDTH = 800,
    WINDOW_HEIGHT = 440,
};

void draw_loader(const struct demo_screen *screen, floop *loop, const struct job jobs[JOB_COUNT]);

#endif
