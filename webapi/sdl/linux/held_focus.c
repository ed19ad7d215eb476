#include "webapi/sdl/linux/held_focus.h"

#include <math.h>

#include <frameloop/loop.h>

#include "webapi/sdl/compat/video.h"

/* This is SDL's 400 and 200 ms, with some to spare. */
static const double LONGEST_HOLD_MS = 700;
static const double WAIT_MS = 25;

static uint64_t known_modes;
static double look_until;

static uint64_t mix(uint64_t digest, uint64_t value)
{
    static const uint64_t FNV_PRIME = 0x100000001b3;
    return (digest ^ value) * FNV_PRIME;
}

/* SDL tells modes apart by the driver's data too, and sets one that differs in nothing else. */
static uint64_t digest_of(const struct video_mode *mode)
{
    const uint64_t size = mix(mix(0, (uint64_t)mode->width), (uint64_t)mode->height);
    return mix(mix(size, (uint64_t)mode->hz), (uintptr_t)mode->driver_data);
}

/* Returns a number that changes with any display's mode, and is 0 while all have the desktop's. */
static uint64_t digest_of_modes(void)
{
    uint64_t digest = 0;
    const int count = video_display_count();
    for (int i = 0; i < count; i++) {
        struct video_mode current;
        struct video_mode desktop;
        if (video_display_modes(i, &current, &desktop))
            digest = mix(digest, digest_of(&current) ^ digest_of(&desktop));
    }
    return digest;
}

void held_focus_reset(void)
{
    known_modes = 0;
    look_until = 0;
}

double held_focus_wait(const floop *loop)
{
    if (!SDL_WasInit(SDL_INIT_VIDEO))
        return INFINITY;
    const uint64_t modes = digest_of_modes();
    const double now = floop_now(loop);
    if (modes != known_modes)
        look_until = now + LONGEST_HOLD_MS;
    known_modes = modes;
    return now < look_until ? WAIT_MS : INFINITY;
}
