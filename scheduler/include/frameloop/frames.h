/* Animation frames. */
#ifndef FRAMELOOP_FRAMES_H
#define FRAMELOOP_FRAMES_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

typedef enum floop_pacing {
    FLOOP_PACED_BY_TIMER, /* a grid at the nominal rate: no display, or one that never blocks */
    FLOOP_PACED_BY_VSYNC, /* the display's own period and phase */
    FLOOP_PACED_BY_HOST,  /* floop_frame_tick */
} floop_pacing;

/* What every callback of one frame is told. Only the loop makes these, so the struct may grow. */
typedef struct floop_frame {
    double time;     /* on the display's grid and floop_now's clock; never goes back */
    double delta;    /* since the previous frame; after a rest, the usual time between frames */
    double deadline; /* finish drawing by this time to make the vsync */
    double period;   /* of the display, as far as it is known */
    uint64_t number; /* counts frames, from 1 */
    unsigned missed; /* frames that were due while one was requested, and did not run */
    floop_pacing paced_by;
    double elapsed; /* `time` less the previous frame's, rest or no rest; at first, `delta` */
    bool by_events; /* The display reports the vsync that paces it: the pacer need not guess. */
} floop_frame;

typedef void floop_frame_fn(floop *loop, const floop_frame *frame, void *data);

/* Runs `fn` once, in the next frame: after waiting input and before the present. On a loop that
 * has had no frame for two periods, that frame starts at once. */
FLOOP_API floop_id floop_request_animation_frame(floop *loop, floop_frame_fn *fn, void *data);

/* The frame in progress, or else the last one; all zero before the first. The pointer lasts as long
 * as the loop. NULL if the call fails. */
FLOOP_API const floop_frame *floop_current_frame(const floop *loop);

/* Caps the frame rate, from the next frame on. `most_hz` is from 0.1 to 10000, or 0 for the
 * display's rate, or INFINITY for as many frames as the present allows. On a vsync, frames use
 * every nth one, for the smallest n whose rate is at most 2% over the cap. */
FLOOP_API int floop_set_frame_rate(floop *loop, double most_hz);

/* When drawing varies, a frame that starts early is safe, and one that starts late is fresh. */
typedef enum floop_frame_preference {
    FLOOP_PREFER_SMOOTHNESS, /* the default: plan for the slow frames of the last 16 s */
    FLOOP_PREFER_LATENCY,    /* plan for those of the last 32 frames */
} floop_frame_preference;

FLOOP_API int floop_set_frame_preference(floop *loop, floop_frame_preference preference);

/* Name capture: see <frameloop/base.h>. */
FLOOP_API floop_id floop_request_animation_frame_named(floop *loop, const char *name,
                                                       floop_frame_fn *fn, void *data);
#define floop_request_animation_frame(loop, fn, ...) \
    floop_request_animation_frame_named(loop, #fn, fn, __VA_ARGS__)

FLOOP_END_DECLS

#endif
