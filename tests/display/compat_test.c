/* Relative mouse motion on a mock of sdl2-compat 2.32.60, whose renderer halves it.
 *
 * The functions here take the place of SDL's, and the real SDL stands for the SDL3 beneath them. As
 * in sdl2-compat, each watch, peek and take converts the event again, and each conversion adds the
 * event's fraction of a pixel to one running total. */
#include <dlfcn.h>
#include <string.h>

#include "sdl_kit.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static int half_pixels;

static SDL_Event *convert(SDL_Event *event)
{
    if (event->type == SDL_MOUSEMOTION) {
        half_pixels += event->motion.xrel;
        event->motion.xrel = half_pixels / 2;
        half_pixels %= 2;
    }
    return event;
}

void SDL_GetVersion(SDL_version *version)
{
    *version = (SDL_version){2, 32, 60};
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): SDL's are in camel case
int SDL_PeepEvents(SDL_Event *events, int numevents, SDL_eventaction action, Uint32 min_type,
                   Uint32 max_type)
{
    const int found = REAL(SDL_PeepEvents)(events, numevents, action, min_type, max_type);
    for (int i = 0; events && action != SDL_ADDEVENT && i < found; i++)
        convert(&events[i]);
    return found;
}

static SDL_EventFilter sdl2_watch;

static int call_sdl2_watch(void *data, SDL_Event *event)
{
    SDL_Event copy = *event;
    return sdl2_watch(data, convert(&copy));
}

void SDL_AddEventWatch(SDL_EventFilter filter, void *userdata)
{
    sdl2_watch = filter;
    REAL(SDL_AddEventWatch)(call_sdl2_watch, userdata);
}

void SDL_DelEventWatch(SDL_EventFilter filter, void *userdata)
{
    REAL(SDL_DelEventWatch)(call_sdl2_watch, userdata);
}

/* SDL3's mouse motion, in an SDL_Event of 128 bytes. */
struct event3 {
    Uint32 type, reserved;
    Uint64 timestamp;
    Uint32 window_id, which, state;
    Uint8 rest[100];
};

static struct event3 as_event3(const SDL_Event *event)
{
    return (struct event3){.type = event->type,
                           .window_id = event->motion.windowID,
                           .which = event->motion.which,
                           .state = event->motion.state};
}

typedef bool watch3_fn(void *data, struct event3 *event);

static struct {
    bool is_installed;
    int loads;
    watch3_fn *watch;
} sdl3;

static int call_sdl3_watch(void *data, SDL_Event *event)
{
    struct event3 event3 = as_event3(event);
    return sdl3.watch(data, &event3);
}

static bool add_watch3(watch3_fn *watch, void *data)
{
    sdl3.watch = watch;
    REAL(SDL_AddEventWatch)(call_sdl3_watch, data);
    return true;
}

static void remove_watch3(watch3_fn *watch, void *data)
{
    assert_true(watch == sdl3.watch);
    REAL(SDL_DelEventWatch)(call_sdl3_watch, data);
    sdl3.watch = NULL;
}

static int peep_events3(struct event3 *events, int count, SDL_eventaction action, Uint32 first_type,
                        Uint32 last_type)
{
    assert_int_equal(count, 1);
    SDL_Event event;
    const int found = REAL(SDL_PeepEvents)(&event, 1, action, first_type, last_type);
    if (found == 1)
        *events = as_event3(&event);
    return found;
}

void *SDL_LoadObject(const char *sofile)
{
    assert_string_equal(sofile, "libSDL3.so.0");
    sdl3.loads += sdl3.is_installed;
    return sdl3.is_installed ? &sdl3 : NULL;
}

void SDL_UnloadObject(void *handle)
{
    sdl3.loads--;
}

void *SDL_LoadFunction(void *handle, const char *name)
{
    const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"SDL_AddEventWatch", add_watch3},
        {"SDL_RemoveEventWatch", remove_watch3},
        {"SDL_PeepEvents", peep_events3},
        {"SDL_WasInit", SDL_WasInit},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    }
    return NULL;
}

static struct heard {
    double cost_ms;
    int events;
    int distance;
} heard;

static void hear_move(floop *loop, const SDL_Event *event, void *data)
{
    heard.events++;
    heard.distance += event->motion.xrel;
    assert_ok(floop_advance(loop, heard.cost_ms));
}

static floop_sdl *start(floop *loop, bool sdl3_is_installed)
{
    start_sdl();
    sdl3.is_installed = sdl3_is_installed;
    half_pixels = 0;
    heard = (struct heard){0};
    floop_sdl *sdl = attach(loop, NULL);
    floop_sdl_listen(sdl, SDL_MOUSEMOTION, hear_move, NULL);
    return sdl;
}

static void move_one_pixel(void)
{
    push((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .xrel = 1}});
}

static void move_slowly(floop *loop, int pixels)
{
    for (int i = 0; i < pixels; i++) {
        move_one_pixel();
        assert_ok(floop_run_for(loop, 1));
    }
}

TEST(slow_motion_covers_its_true_distance)
{
    start(loop, true);
    move_slowly(loop, 100);
    assert_int_equal(heard.events, 100);
    assert_int_equal(heard.distance, 50);
}

TEST(merged_motion_covers_its_true_distance)
{
    start(loop, true);
    heard.cost_ms = 1;
    for (int i = 0; i < 100; i++)
        move_one_pixel();
    assert_ok(floop_run_for(loop, 100));
    assert_true(heard.events < 20);
    assert_int_equal(heard.distance, 50);
}

static void log_slowly(floop *loop, const SDL_Event *event, void *data)
{
    note("%g", event->tfinger.dx);
    assert_ok(floop_advance(loop, 10));
}

TEST(merging_a_finger_stops_at_mouse_motion_and_leaves_its_distance)
{
    floop_sdl_listen(start(loop, true), SDL_FINGERMOTION, log_slowly, NULL);
    for (int i = 0; i < 5; i++)
        push((SDL_Event){.tfinger = {.type = SDL_FINGERMOTION, .dx = 1}});
    move_one_pixel();
    assert_ok(floop_run_for(loop, 100));
    assert_log("1 4");
    assert_int_equal(heard.events, 1);
    assert_int_equal(heard.distance, 0);
    assert_int_equal(half_pixels, 1);
}

TEST(detaching_lets_go_of_sdl3)
{
    floop_sdl *sdl = start(loop, true);
    assert_non_null(sdl3.watch);
    assert_ok(floop_sdl_detach(sdl));
    assert_null(sdl3.watch);
    assert_int_equal(sdl3.loads, 0);
}

/* This also shows that the mock has the fault. */
TEST(where_sdl3_is_not_found_every_event_is_heard_but_the_distance_doubles)
{
    start(loop, false);
    move_slowly(loop, 100);
    assert_int_equal(heard.events, 100);
    assert_int_equal(heard.distance, 100);
}
