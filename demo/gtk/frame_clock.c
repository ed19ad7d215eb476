#include "frame_clock.h"

#include <frameloop/frameloop.h>

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer loop)
{
    (void)widget;
    const gint64 time_us = gdk_frame_clock_get_frame_time(clock);
    gint64 period_us = 0;
    gdk_frame_clock_get_refresh_info(clock, time_us, &period_us, NULL);
    floop_frame_tick(loop, (double)time_us / 1000 - floop_time_origin(loop),
                     (double)period_us / 1000);
    return G_SOURCE_REMOVE;
}

static void on_frame_wanted(floop *loop, void *widget)
{
    gtk_widget_add_tick_callback(widget, on_tick, loop, NULL);
}

void take_frames_from(floop *loop, GtkWidget *widget)
{
    floop_set_frame_clock(loop, on_frame_wanted, widget);
}
