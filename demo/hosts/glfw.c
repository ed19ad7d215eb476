/* frameloop as the guest of GLFW. GLFW does the waiting, and the loop paces frames by the window's
 * buffer swaps. A square glides to each click, and a timer then dims it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GLFW/glfw3.h>

#include <frameloop/extend.h>
#include <frameloop/frameloop.h>

#include "flags.h"

static const char USAGE[] = "usage: floop-glfw\n"
                            "Click to send the square there. Escape quits.\n";
static const double GLIDE_MS = 400;
static const double DIM_AFTER_MS = 500;
static const double SIDE = 40;

struct point {
    double x, y;
};

static struct {
    floop *loop;
    GLFWwindow *window;
    floop_id frame_request;
    floop_id dim_timer;
    struct point at, from, to;
    double glide_left_ms;
    bool is_lit;
    unsigned swaps;
} app = {.at = {280, 140}};

/* This runs on any thread. */
static void wake(void *data)
{
    glfwPostEmptyEvent();
}

static bool present(floop *loop, void *window)
{
    glfwSwapBuffers(window);
    app.swaps++;
    return true;
}

static int describe_display(bool hidden)
{
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    const floop_display display = {
        .present = present,
        .self = app.window,
        .hz = mode ? mode->refreshRate : 0,
        .hidden = hidden,
    };
    return floop_set_display(app.loop, &display);
}

static void on_iconify(GLFWwindow *window, int iconified)
{
    describe_display(iconified);
}

static void draw(void)
{
    int width;
    int height;
    int pixel_width;
    glfwGetWindowSize(app.window, &width, &height);
    glfwGetFramebufferSize(app.window, &pixel_width, NULL);
    const double scale = width > 0 ? (double)pixel_width / width : 1;

    glClearColor(0.05f, 0.07f, 0.09f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor((int)((app.at.x - SIDE / 2) * scale), (int)((height - app.at.y - SIDE / 2) * scale),
              (int)(SIDE * scale), (int)(SIDE * scale));
    glClearColor(0.27f, app.is_lit ? 0.84f : 0.45f, 0.59f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static floop_frame_fn on_frame;

static void redraw(GLFWwindow *window)
{
    if (!app.frame_request)
        app.frame_request = floop_request_animation_frame(app.loop, on_frame, NULL);
}

static void dim(floop *loop, void *data)
{
    printf("Resting at %.0f, %.0f after %u swaps\n", app.at.x, app.at.y, app.swaps);
    app.is_lit = false;
    redraw(app.window);
}

static void glide(double ms)
{
    app.glide_left_ms = ms < app.glide_left_ms ? app.glide_left_ms - ms : 0;
    const double left = app.glide_left_ms / GLIDE_MS;
    app.at.x = app.to.x + (app.from.x - app.to.x) * left * left;
    app.at.y = app.to.y + (app.from.y - app.to.y) * left * left;
    if (left > 0)
        redraw(app.window);
    else
        app.dim_timer = floop_set_timeout(app.loop, dim, DIM_AFTER_MS, NULL);
}

static void on_frame(floop *loop, const floop_frame *frame, void *data)
{
    app.frame_request = 0;
    if (app.glide_left_ms > 0)
        glide(frame->delta);
    draw();
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    if (action != GLFW_PRESS)
        return;
    floop_enter(app.loop, "on_button");
    glfwGetCursorPos(window, &app.to.x, &app.to.y);
    app.from = app.at;
    app.glide_left_ms = GLIDE_MS;
    app.is_lit = true;
    app.swaps = 0;
    floop_cancel(app.loop, app.dim_timer);
    redraw(window);
    floop_leave(app.loop);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
}

static void on_glfw_error(int code, const char *description)
{
    fprintf(stderr, "floop-glfw: %s\n", description);
}

static bool open_window(void)
{
    glfwSetErrorCallback(on_glfw_error);
    app.window = glfwInit() ? glfwCreateWindow(560, 280, "frameloop in GLFW", NULL, NULL) : NULL;
    if (!app.window)
        return false;
    glfwMakeContextCurrent(app.window);
    glfwSwapInterval(1);
    glfwSetWindowIconifyCallback(app.window, on_iconify);
    glfwSetWindowRefreshCallback(app.window, redraw);
    glfwSetMouseButtonCallback(app.window, on_button);
    glfwSetKeyCallback(app.window, on_key);
    return true;
}

static int run_host(void)
{
    redraw(app.window);
    int error = floop_set_wake_callback(app.loop, wake, NULL);
    while (!error && !glfwWindowShouldClose(app.window)) {
        glfwWaitEvents();
        error = floop_dispatch(app.loop, 4);
    }
    return error;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--help") != 0) {
        fprintf(stderr, "floop-glfw: unrecognized argument '%s'\n%s", argv[1], USAGE);
        return DEMO_EXIT_USAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    fputs(USAGE, stdout);
    if (argc > 1)
        return EXIT_SUCCESS;
    if (!open_window()) {
        glfwTerminate();
        return EXIT_FAILURE;
    }

    app.loop = floop_create(NULL);
    const bool failed = !app.loop || describe_display(false) < 0 || run_host() < 0;
    if (failed)
        fprintf(stderr, "floop-glfw: %s\n", floop_last_error_message());
    /* The loop goes first, since it may call `wake` until it is destroyed. */
    floop_destroy(app.loop);
    glfwTerminate();
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
