/* Drawing the window. */
#ifndef COMPARE_VIEW_H
#define COMPARE_VIEW_H

#include "screen.h"
#include "state.h"

enum {
    VIEW_WIDTH = 960,
    VIEW_HEIGHT = 540,
};

void view_draw(const struct demo_screen *screen, const struct state *state);

#endif
