/* The little of libwayland-client, and of the presentation-time protocol, that we use. */
#ifndef WEBAPI_SDL_LINUX_WAYLAND_H
#define WEBAPI_SDL_LINUX_WAYLAND_H

#include <stdbool.h>
#include <stdint.h>

struct wl_proxy;
struct wl_event_queue;

struct wl_message {
    const char *name;
    const char *signature;
    const struct wl_interface **types;
};

struct wl_interface {
    const char *name;
    int version;
    int request_count;
    const struct wl_message *requests;
    int event_count;
    const struct wl_message *events;
};

enum wayland_request {
    DISPLAY_GET_REGISTRY = 1,
    REGISTRY_BIND = 0,
    SURFACE_FRAME = 3,
    SURFACE_COMMIT = 6,
    PRESENTATION_DESTROY = 0,
    PRESENTATION_FEEDBACK = 1,
};

struct registry_listener {
    void (*global)(void *data, struct wl_proxy *, uint32_t name, const char *interface,
                   uint32_t version);
    void (*global_remove)(void *data, struct wl_proxy *, uint32_t name);
};

struct callback_listener {
    void (*done)(void *data, struct wl_proxy *, uint32_t milliseconds);
};

struct feedback_listener {
    void (*sync_output)(void *data, struct wl_proxy *, struct wl_proxy *output);
    void (*presented)(void *data, struct wl_proxy *, uint32_t seconds_high, uint32_t seconds_low,
                      uint32_t nanoseconds, uint32_t period_ns, uint32_t count_high,
                      uint32_t count_low, uint32_t flags);
    void (*discarded)(void *data, struct wl_proxy *);
};

struct wayland {
    void *library;
    int (*get_fd)(void *display);
    int (*flush)(void *display);
    struct wl_event_queue *(*create_queue)(void *display);
    int (*dispatch_queue_pending)(void *display, struct wl_event_queue *);
    void (*destroy_queue)(struct wl_event_queue *);
    struct wl_proxy *(*create_wrapper)(void *proxy);
    void (*destroy_wrapper)(struct wl_proxy *);
    void (*set_queue)(struct wl_proxy *, struct wl_event_queue *);
    int (*add_listener)(struct wl_proxy *, const void *listener, void *data);
    void (*request)(struct wl_proxy *, uint32_t opcode, ...);
    /* A request that makes an object, whose place among the arguments takes a NULL. */
    struct wl_proxy *(*construct)(struct wl_proxy *, uint32_t opcode, const struct wl_interface *,
                                  uint32_t version, ...);
    void (*destroy)(struct wl_proxy *);
    const struct wl_interface *registry, *callback;
};

extern const struct wl_interface wayland_presentation;
extern const struct wl_interface wayland_feedback;

/* Pass `library` to SDL_UnloadObject afterwards. */
bool wayland_load(struct wayland *wayland);

#endif
