#ifndef DEMO_FRAME_CLOCK_H
#define DEMO_FRAME_CLOCK_H

#include <gtk/gtk.h>

#include <frameloop/base.h>

/* Runs the loop's frames on the widget's frame clock. The widget must outlive the loop. */
void take_frames_from(floop *loop, GtkWidget *widget);

#endif
