/* The demo's window: an animation, and a job with a progress bar and a Cancel button. */
#ifndef DEMO_WINDOW_H
#define DEMO_WINDOW_H

#include <gtk/gtk.h>

#include <frameloop/abort.h>

#include "primes.h"

struct window {
    floop *loop;
    GtkWidget *toplevel, *canvas, *progress, *start, *cancel, *pause;
    struct primes job;
    floop_controller *controller; /* while the job runs */
    floop_id frame;               /* the waiting request, or 0 */
    double animation_ms;
};

/* Needs `loop` and `job.limit`. Closing the window only hides it: destroy the loop first, and then
 * `toplevel`. */
void window_open(struct window *window);

#endif
