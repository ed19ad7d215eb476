/* X11's Present extension tells of each vsync that it is asked for. We ask on a connection of our
 * own, so that neither SDL nor the driver reads the answers.
 *
 * Xwayland knows of no vsync. It counts the compositor's frame callbacks, which come only after a
 * present, and fills the gaps from a timer of 17 ms. So there we ask once for each present, and the
 * answer means what a frame callback does. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "webapi/sdl/compat/video.h"
#include "webapi/sdl/library.h"
#include "webapi/sdl/linux/stamps.h"
#include "webapi/sdl/linux/vsync_servers.h"

enum {
    GENERIC_EVENT = 35,
    COMPLETE_NOTIFY = 1,
    COMPLETE_NOTIFY_MASK = 2,
    KIND_NOTIFY_MSC = 1,
    /* Listening goes on through the next frame, so that an animation hears every vsync. */
    VSYNCS_AFTER_PRESENT = 2,
};

struct xcb_connection;

struct cookie {
    unsigned sequence;
};

struct extension_id {
    const char *name;
    int number; /* XCB fills this in. */
};

struct extension {
    uint8_t response_type, pad;
    uint16_t sequence;
    uint32_t length;
    uint8_t present, major_opcode;
};

/* The 64-bit fields are not aligned. */
struct complete_notify {
    uint8_t response_type, extension;
    uint16_t sequence;
    uint32_t length;
    uint16_t event_type;
    uint8_t kind, mode;
    uint32_t event, window, serial;
    unsigned char microseconds[8];
    uint32_t full_sequence;
    unsigned char count[8];
};

struct xcb {
    void *library, *present_library;
    struct xcb_connection *(*connect)(const char *name, int *screen);
    void (*disconnect)(struct xcb_connection *);
    int (*connection_has_error)(struct xcb_connection *);
    int (*get_file_descriptor)(struct xcb_connection *);
    const struct extension *(*get_extension_data)(struct xcb_connection *, void *id);
    uint32_t (*generate_id)(struct xcb_connection *);
    int (*flush)(struct xcb_connection *);
    void *(*poll_for_event)(struct xcb_connection *);
    void *present_id;
    struct cookie (*select_input)(struct xcb_connection *, uint32_t id, uint32_t window,
                                  uint32_t mask);
    struct cookie (*notify_msc)(struct xcb_connection *, uint32_t window, uint32_t serial,
                                uint64_t target, uint64_t divisor, uint64_t remainder);
};

struct x11_vsync {
    struct vsync_source source;
    struct xcb xcb;
    struct xcb_connection *connection;
    floop_id watch;
    uint32_t serial; /* The driver's requests for the window are answered to us as well. */
    uint8_t opcode;
    bool has_asked;
    int wanted; /* how many more vsyncs to hear */

    /* These are for Xwayland. */
    uint64_t presented_frame, asked_frame;
    double asked_at;
    struct stamps stamps;
};

static bool load_xcb(struct xcb *xcb)
{
    const struct symbol core[] = {
        {"xcb_connect", (void *)&xcb->connect},
        {"xcb_disconnect", (void *)&xcb->disconnect},
        {"xcb_connection_has_error", (void *)&xcb->connection_has_error},
        {"xcb_get_file_descriptor", (void *)&xcb->get_file_descriptor},
        {"xcb_get_extension_data", (void *)&xcb->get_extension_data},
        {"xcb_generate_id", (void *)&xcb->generate_id},
        {"xcb_flush", (void *)&xcb->flush},
        {"xcb_poll_for_event", (void *)&xcb->poll_for_event},
        {0},
    };
    const struct symbol present[] = {
        {"xcb_present_id", (void *)&xcb->present_id},
        {"xcb_present_select_input", (void *)&xcb->select_input},
        {"xcb_present_notify_msc", (void *)&xcb->notify_msc},
        {0},
    };
    xcb->library = library_load("libxcb.so.1", core);
    xcb->present_library = library_load("libxcb-present.so.0", present);
    return xcb->library && xcb->present_library;
}

static bool tells_readiness(const struct x11_vsync *x11)
{
    return x11->source.calls->kind == FLOOP_VSYNC_EVENTS_READY;
}

static void ask_for_next_vsync(struct x11_vsync *x11)
{
    if (x11->has_asked || x11->wanted == 0)
        return;
    x11->has_asked = true;
    x11->asked_frame = x11->presented_frame;
    x11->asked_at = floop_now(x11->source.loop);
    x11->xcb.notify_msc(x11->connection, (uint32_t)x11->source.window, x11->serial, 0, 1, 0);
    x11->xcb.flush(x11->connection);
}

static void ask(struct vsync_source *source, uint64_t frame_number)
{
    struct x11_vsync *x11 = (struct x11_vsync *)source;
    x11->presented_frame = frame_number;
    x11->wanted = tells_readiness(x11) ? 1 + x11->has_asked : VSYNCS_AFTER_PRESENT;
    ask_for_next_vsync(x11);
}

static bool is_our_answer(const struct x11_vsync *x11, const struct complete_notify *event)
{
    return event->response_type == GENERIC_EVENT && event->extension == x11->opcode &&
           event->event_type == COMPLETE_NOTIFY && event->kind == KIND_NOTIFY_MSC &&
           event->serial == x11->serial;
}

/* A server on another machine has another clock, and the pacer then ignores its vsyncs. */
static void report(struct x11_vsync *x11, const struct complete_notify *event)
{
    uint64_t microseconds;
    uint64_t count;
    memcpy(&microseconds, event->microseconds, sizeof microseconds);
    memcpy(&count, event->count, sizeof count);
    double time = (double)microseconds / 1e3 - floop_time_origin(x11->source.loop);
    if (tells_readiness(x11)) {
        time = stamps_convert(&x11->stamps, time, x11->asked_at, floop_now(x11->source.loop));
        count = x11->asked_frame;
    }
    vsync_source_report(&x11->source, time, count);
}

static void take_events(struct x11_vsync *x11)
{
    for (struct complete_notify *event; (event = x11->xcb.poll_for_event(x11->connection));) {
        if (x11->has_asked && is_our_answer(x11, event)) {
            x11->has_asked = false;
            x11->wanted--;
            report(x11, event);
            ask_for_next_vsync(x11);
        }
        free(event);
    }
}

static double read_answer(struct vsync_source *source, bool is_shown)
{
    (void)is_shown;
    struct x11_vsync *x11 = (struct x11_vsync *)source;
    if (x11->has_asked)
        take_events(x11);
    return INFINITY;
}

/* A connection that has broken stays readable for ever. */
static void vsync_readable(floop *loop, int fd, unsigned events, void *data)
{
    (void)fd;
    (void)events;
    struct x11_vsync *x11 = data;
    take_events(x11);
    if (x11->xcb.connection_has_error(x11->connection))
        floop_cancel(loop, x11->watch);
}

static void close_source(struct vsync_source *source)
{
    struct x11_vsync *x11 = (struct x11_vsync *)source;
    floop_cancel(source->loop, x11->watch);
    if (x11->connection)
        x11->xcb.disconnect(x11->connection);
    SDL_UnloadObject(x11->xcb.present_library);
    SDL_UnloadObject(x11->xcb.library);
    free(x11);
}

static bool connect_like(struct x11_vsync *x11, void *display)
{
    const char *(*name_of)(void *display) = NULL;
    void *xlib =
        library_load("libX11.so.6", (struct symbol[]){{"XDisplayString", (void *)&name_of}, {0}});
    if (!xlib)
        return false;
    x11->connection = x11->xcb.connect(name_of(display), NULL);
    SDL_UnloadObject(xlib);
    return !x11->xcb.connection_has_error(x11->connection);
}

static bool listen_to_window(struct x11_vsync *x11)
{
    const struct xcb *xcb = &x11->xcb;
    const struct extension *extension = xcb->get_extension_data(x11->connection, xcb->present_id);
    if (!extension || !extension->present)
        return false;
    x11->opcode = extension->major_opcode;
    x11->serial = xcb->generate_id(x11->connection);
    xcb->select_input(x11->connection, x11->serial, (uint32_t)x11->source.window,
                      COMPLETE_NOTIFY_MASK);
    x11->watch = floop_watch(x11->source.loop, xcb->get_file_descriptor(x11->connection),
                             FLOOP_READABLE, vsync_readable, x11);
    return x11->watch && floop_keep_alive(x11->source.loop, x11->watch, false) == 0;
}

/* A version that lacks the extension gives its name to the displays. */
static bool is_xwayland(const struct x11_vsync *x11)
{
    static const char name[] = "XWAYLAND";
    const struct extension *extension =
        x11->xcb.get_extension_data(x11->connection, &(struct extension_id){.name = name});
    return (extension && extension->present) ||
           strncmp(video_display_name(0), name, strlen(name)) == 0;
}

struct vsync_source *x11_vsync_open(floop *loop, void *display, uint32_t window)
{
    static const struct vsync_calls clock = {FLOOP_VSYNC_EVENTS_CLOCK, ask, read_answer,
                                             close_source};
    static const struct vsync_calls ready = {FLOOP_VSYNC_EVENTS_READY, ask, read_answer,
                                             close_source};
    struct x11_vsync *x11 = malloc(sizeof *x11);
    if (!x11)
        return NULL;
    *x11 = (struct x11_vsync){.source = {.loop = loop, .window = window}};
    if (load_xcb(&x11->xcb) && connect_like(x11, display) && listen_to_window(x11)) {
        x11->source.calls = is_xwayland(x11) ? &ready : &clock;
        return &x11->source;
    }
    close_source(&x11->source);
    return NULL;
}
