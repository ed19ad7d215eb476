#include "window.h"

#include <inttypes.h>
#include <math.h>

#include <frameloop/frameloop.h>

#include "frame_clock.h"

static void draw_wave(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer data)
{
    (void)area;
    enum {
        DOTS = 24
    };
    const struct window *window = data;
    cairo_set_source_rgb(cairo, 0.055, 0.067, 0.09);
    cairo_paint(cairo);
    for (int i = 0; i < DOTS; i++) {
        const double along = (i + 0.5) / DOTS;
        const double angle = window->animation_ms / 300 - along * 3 * G_PI;
        cairo_set_source_rgb(cairo, 0.27 + 0.45 * along, 0.85 - 0.3 * along, 0.6 + 0.4 * along);
        cairo_arc(cairo, along * width, height * (0.5 + 0.33 * sin(angle)), 7 + 3 * cos(angle), 0,
                  2 * G_PI);
        cairo_fill(cairo);
    }
}

static bool is_paused(const struct window *window)
{
    return gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(window->pause));
}

static double job_fraction(const struct window *window)
{
    return (double)window->job.reached / window->job.limit;
}

static floop_frame_fn animate;

static void request_frame(struct window *window)
{
    if (!window->frame)
        window->frame = floop_request_animation_frame(window->loop, animate, window);
}

/* Asks for another frame only while something moves, so a paused window sleeps. */
static void animate(floop *loop, const floop_frame *frame, void *data)
{
    (void)loop;
    struct window *window = data;
    window->frame = 0;
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(window->progress), job_fraction(window));
    if (!is_paused(window)) {
        window->animation_ms += frame->delta;
        gtk_widget_queue_draw(window->canvas);
    }
    if (!is_paused(window) || window->controller)
        request_frame(window);
}

G_GNUC_PRINTF(2, 3) static void show_status(struct window *window, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_print("%s\n", text);
    gtk_progress_bar_set_text(GTK_PROGRESS_BAR(window->progress), text);
    gtk_widget_set_sensitive(window->start, !window->controller);
    gtk_widget_set_sensitive(window->cancel, window->controller != NULL);
    request_frame(window);
}

static floop_result run_job(floop *loop, void *data)
{
    struct window *window = data;
    const uint64_t first_frame = floop_current_frame(loop)->number;
    window->controller = floop_controller_create(loop);
    window->job.signal = floop_controller_signal(window->controller);
    show_status(window, "Counting the primes below %" PRIu32, window->job.limit);

    const floop_result count = floop_await(floop_async(loop, count_primes, &window->job));

    floop_controller_release(window->controller);
    window->controller = NULL;
    const uint64_t frames = floop_current_frame(loop)->number - first_frame;
    if (count.error == FLOOP_EABORTED)
        show_status(window, "Cancelled at %.0f%%, after %" PRIu64 " frames",
                    100 * job_fraction(window), frames);
    else if (count.error)
        return count;
    else
        show_status(window, "Found %.0f primes in %" PRIu64 " frames", count.number, frames);
    return floop_nothing();
}

static void on_start(struct window *window)
{
    floop_enter(window->loop, "Start");
    floop_async(window->loop, run_job, window);
    floop_leave(window->loop);
}

static void on_cancel(struct window *window)
{
    floop_enter(window->loop, "Cancel");
    floop_abort(window->controller);
    floop_leave(window->loop);
}

static GtkWidget *add_button(GtkWidget *row, GtkWidget *button, GCallback clicked, void *data)
{
    g_signal_connect_swapped(button, "clicked", clicked, data);
    gtk_box_append(GTK_BOX(row), button);
    return button;
}

static GtkWidget *make_buttons(struct window *window)
{
    GtkWidget *row = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 8, NULL);
    window->start =
        add_button(row, gtk_button_new_with_label("Start"), G_CALLBACK(on_start), window);
    window->cancel =
        add_button(row, gtk_button_new_with_label("Cancel"), G_CALLBACK(on_cancel), window);
    window->pause = add_button(row, gtk_toggle_button_new_with_label("Pause wave"),
                               G_CALLBACK(request_frame), window);
    add_button(row, gtk_button_new_with_label("Quit"), G_CALLBACK(gtk_window_close),
               window->toplevel);
    gtk_widget_add_css_class(window->start, "suggested-action");
    return row;
}

void window_open(struct window *window)
{
    window->toplevel = g_object_new(GTK_TYPE_WINDOW, "title", "frameloop in GTK", "default-width",
                                    560, "default-height", 300, "hide-on-close", TRUE, NULL);
    window->canvas = g_object_new(GTK_TYPE_DRAWING_AREA, "vexpand", TRUE, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(window->canvas), draw_wave, window, NULL);
    window->progress = g_object_new(GTK_TYPE_PROGRESS_BAR, "show-text", TRUE, NULL);

    GtkBox *column = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  12, "margin-top", 12, "margin-bottom", 12, "margin-start", 12,
                                  "margin-end", 12, NULL);
    gtk_box_append(column, window->canvas);
    gtk_box_append(column, window->progress);
    gtk_box_append(column, make_buttons(window));
    gtk_window_set_child(GTK_WINDOW(window->toplevel), GTK_WIDGET(column));

    take_frames_from(window->loop, window->canvas);
    show_status(window, "Ready");
    gtk_window_present(GTK_WINDOW(window->toplevel));
}
