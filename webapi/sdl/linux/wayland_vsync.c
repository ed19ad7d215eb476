/* A Wayland compositor answers a frame callback when it wants the next frame, and gives none to a
 * window that is out of sight. wp_presentation adds the exact time and rate.
 *
 * SDL's pump reads the connection, and leaves these events in a queue of our own. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "webapi/sdl/compat/runtime.h"
#include "webapi/sdl/linux/stamps.h"
#include "webapi/sdl/linux/vsync_servers.h"
#include "webapi/sdl/linux/wayland.h"

/* Both must pass before the pacer gives up on an event, at 100 ms. */
#define COMMIT_AFTER_MS 50.0
#define COVERED_AFTER_MS 90.0

/* A thread of SDL3's reads the connection too, and an event that it takes wakes the loop late. */
#define SDL3_LOOK_MS 1.0

enum {
    MOST_UNANSWERED = 4
};

struct question {
    struct wl_proxy *proxy; /* NULL if the place is free */
    uint64_t frame_number;
    double time;
};

enum silence {
    SILENCE_NONE,   /* No frame awaits its callback, or we have stopped timing the one that does. */
    SILENCE_BEGINS, /* One does, since the last read. */
    SILENCE_TIMED,
    SILENCE_AFTER_COMMIT,
};

struct wayland_vsync {
    struct vsync_source source;
    struct wayland wl;
    void *display;
    int fd;
    ino_t socket;
    struct wl_event_queue *queue;
    struct wl_proxy *surface; /* SDL's */
    struct wl_proxy *registry, *presentation;
    struct question callbacks[MOST_UNANSWERED], feedbacks[MOST_UNANSWERED];

    bool has_answered;
    enum silence silence;
    double silent_since;

    struct stamps stamps;
    uint32_t shown_ms; /* when the last frame appeared, as a callback's stamp would say */
    double shown_fraction;
};

static struct question *find_question(struct question *questions, const struct wl_proxy *proxy)
{
    for (int i = 0; i < MOST_UNANSWERED; i++) {
        if (questions[i].proxy == proxy)
            return &questions[i];
    }
    return NULL;
}

static void end_question(const struct wayland_vsync *vsync, struct question *question)
{
    if (question->proxy)
        vsync->wl.destroy(question->proxy);
    question->proxy = NULL;
}

static bool awaits_callback(const struct wayland_vsync *vsync)
{
    for (int i = 0; i < MOST_UNANSWERED; i++) {
        if (vsync->callbacks[i].proxy)
            return true;
    }
    return false;
}

static void frame_taken(void *data, struct wl_proxy *callback, uint32_t milliseconds)
{
    struct wayland_vsync *vsync = data;
    const struct question asked = *find_question(vsync->callbacks, callback);
    /* An older question may have been about a surface that SDL has since replaced. */
    for (int i = 0; i < MOST_UNANSWERED; i++) {
        if (vsync->callbacks[i].frame_number <= asked.frame_number)
            end_question(vsync, &vsync->callbacks[i]);
    }
    vsync->has_answered = true;
    vsync->source.covered = false;
    vsync->silence = awaits_callback(vsync) ? SILENCE_BEGINS : SILENCE_NONE;
    const double stamp =
        milliseconds + (milliseconds == vsync->shown_ms ? vsync->shown_fraction : 0.5);
    const double time =
        stamps_convert(&vsync->stamps, stamp, asked.time, floop_now(vsync->source.loop));
    vsync_source_report(&vsync->source, time, asked.frame_number);
}

static void ignore_output(void *data, struct wl_proxy *feedback, struct wl_proxy *output)
{
    (void)data;
    (void)feedback;
    (void)output;
}

static void end_feedback(void *data, struct wl_proxy *feedback)
{
    struct wayland_vsync *vsync = data;
    end_question(vsync, find_question(vsync->feedbacks, feedback));
}

static void frame_shown(void *data, struct wl_proxy *feedback, uint32_t seconds_high,
                        uint32_t seconds_low, uint32_t nanoseconds, uint32_t period_ns,
                        uint32_t count_high, uint32_t count_low, uint32_t flags)
{
    (void)seconds_high;
    (void)count_high;
    (void)count_low;
    (void)flags;
    struct wayland_vsync *vsync = data;
    vsync->shown_ms = seconds_low * 1000 + nanoseconds / 1000000;
    vsync->shown_fraction = nanoseconds % 1000000 / 1e6;
    vsync->source.hz = period_ns > 0 ? 1e9 / period_ns : 0;
    end_feedback(data, feedback);
}

static void ask(struct vsync_source *source, uint64_t frame_number)
{
    static const struct callback_listener callback_listener = {frame_taken};
    static const struct feedback_listener feedback_listener = {ignore_output, frame_shown,
                                                               end_feedback};
    struct wayland_vsync *vsync = (struct wayland_vsync *)source;
    const struct wayland *wl = &vsync->wl;
    struct question *callback = find_question(vsync->callbacks, NULL);
    if (vsync->silence == SILENCE_NONE)
        vsync->silence = SILENCE_BEGINS;
    /* A compositor that does not answer is not left with a question for each frame. */
    if (!callback)
        return;
    *callback =
        (struct question){wl->construct(vsync->surface, SURFACE_FRAME, wl->callback, 1, NULL),
                          frame_number, floop_now(source->loop)};
    /* No answer can come before the present commits the question. */
    if (callback->proxy) {
        wl->set_queue(callback->proxy, vsync->queue);
        wl->add_listener(callback->proxy, &callback_listener, vsync);
    }

    struct question *feedback = find_question(vsync->feedbacks, NULL);
    if (!vsync->presentation || !feedback)
        return;
    feedback->proxy = wl->construct(vsync->presentation, PRESENTATION_FEEDBACK, &wayland_feedback,
                                    1, vsync->surface, NULL);
    if (feedback->proxy)
        wl->add_listener(feedback->proxy, &feedback_listener, vsync);
}

/* Returns the milliseconds until the silence next means something. */
static double judge_silence(struct wayland_vsync *vsync)
{
    const double now = floop_now(vsync->source.loop);
    if (vsync->silence == SILENCE_BEGINS) {
        vsync->silence = SILENCE_TIMED;
        vsync->silent_since = now;
    }
    const double silent = now - vsync->silent_since;
    if (vsync->silence == SILENCE_TIMED && silent < COMMIT_AFTER_MS)
        return COMMIT_AFTER_MS - silent;
    /* A present function that did not swap has not sent our question. */
    if (vsync->silence == SILENCE_TIMED) {
        vsync->wl.request(vsync->surface, SURFACE_COMMIT);
        vsync->wl.flush(vsync->display);
        vsync->silence = SILENCE_AFTER_COMMIT;
    }
    if (vsync->silence == SILENCE_AFTER_COMMIT && silent < COVERED_AFTER_MS)
        return COVERED_AFTER_MS - silent;
    if (vsync->silence == SILENCE_AFTER_COMMIT)
        vsync->source.covered = vsync->has_answered;
    vsync->silence = SILENCE_NONE;
    return INFINITY;
}

static double read_queue(struct vsync_source *source, bool is_shown)
{
    struct wayland_vsync *vsync = (struct wayland_vsync *)source;
    vsync->wl.dispatch_queue_pending(vsync->display, vsync->queue);
    if (!is_shown) {
        vsync->silence = SILENCE_NONE;
        source->covered = false;
    }
    if (vsync->silence == SILENCE_NONE)
        return INFINITY;
    const double wait = judge_silence(vsync);
    return runtime_is_sdl3() ? SDL_min(wait, SDL3_LOOK_MS) : wait;
}

static ino_t socket_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

static void destroy_objects(struct wayland_vsync *vsync)
{
    const struct wayland *wl = &vsync->wl;
    for (int i = 0; i < MOST_UNANSWERED; i++) {
        end_question(vsync, &vsync->callbacks[i]);
        end_question(vsync, &vsync->feedbacks[i]);
    }
    if (vsync->presentation) {
        wl->request(vsync->presentation, PRESENTATION_DESTROY);
        wl->destroy(vsync->presentation);
    }
    if (vsync->registry)
        wl->destroy(vsync->registry);
    wl->destroy_queue(vsync->queue);
}

static void close_source(struct vsync_source *source)
{
    struct wayland_vsync *vsync = (struct wayland_vsync *)source;
    /* If the program has quit SDL, its display is freed, and our objects cannot be. */
    if (vsync->queue && socket_of(vsync->fd) == vsync->socket)
        destroy_objects(vsync);
    SDL_UnloadObject(vsync->wl.library);
    free(vsync);
}

static void bind_presentation(void *data, struct wl_proxy *registry, uint32_t name,
                              const char *interface, uint32_t version)
{
    (void)version;
    struct wayland_vsync *vsync = data;
    if (!vsync->presentation && strcmp(interface, wayland_presentation.name) == 0)
        vsync->presentation = vsync->wl.construct(registry, REGISTRY_BIND, &wayland_presentation, 1,
                                                  name, interface, 1, NULL);
}

static void ignore_removal(void *data, struct wl_proxy *registry, uint32_t name)
{
    (void)data;
    (void)registry;
    (void)name;
}

static bool make_objects(struct wayland_vsync *vsync)
{
    static const struct registry_listener listener = {bind_presentation, ignore_removal};
    const struct wayland *wl = &vsync->wl;
    vsync->fd = wl->get_fd(vsync->display);
    vsync->socket = socket_of(vsync->fd);
    vsync->queue = wl->create_queue(vsync->display);
    struct wl_proxy *display = vsync->queue ? wl->create_wrapper(vsync->display) : NULL;
    if (!display)
        return false;
    wl->set_queue(display, vsync->queue);
    vsync->registry = wl->construct(display, DISPLAY_GET_REGISTRY, wl->registry, 1, NULL);
    wl->destroy_wrapper(display);
    return vsync->registry && wl->add_listener(vsync->registry, &listener, vsync) == 0;
}

struct vsync_source *wayland_vsync_open(floop *loop, void *display, void *surface)
{
    static const struct vsync_calls calls = {FLOOP_VSYNC_EVENTS_READY, ask, read_queue,
                                             close_source};
    struct wayland_vsync *vsync = malloc(sizeof *vsync);
    if (!vsync)
        return NULL;
    *vsync = (struct wayland_vsync){
        .source = {.calls = &calls, .loop = loop, .window = (uintptr_t)surface},
        .display = display,
        .surface = surface};
    if (wayland_load(&vsync->wl) && make_objects(vsync))
        return &vsync->source;
    close_source(&vsync->source);
    return NULL;
}
