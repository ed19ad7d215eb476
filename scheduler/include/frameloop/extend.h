/* Writing an add-on, such as a binding to a window system.
 *
 * These calls work under floop_run and under a host. The SDL, GLib and fetch add-ons are built on
 * them, and use nothing but exported calls. */
#ifndef FRAMELOOP_EXTEND_H
#define FRAMELOOP_EXTEND_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Sets this thread's last error, and returns `code`. */
FLOOP_API int floop_fail(int code, const char *format, ...) FLOOP_PRINTF(2, 3);

/* Call this first in each function of yours that gives the loop work. It returns 0 if this thread
 * may do so, and wakes a host that is waiting. Otherwise it fails with a message that names
 * `call`. */
FLOOP_API int floop_check(floop *loop, const char *call);

/* Returns 0 if the `reserved` field of an options struct is all zero. Otherwise fails. */
FLOOP_API int floop_check_reserved(const void *reserved, size_t size, const char *call);

typedef struct floop_registration {
    const char *name; /* it must outlive the loop */
    void *data;       /* the user's, for floop_on_release */
    floop_fn *ended;  /* gets `self` on a cancel, an abort or the loop's destruction */
    void *self;
    void *reserved[4];
} floop_registration;

/* Makes an id for something of the add-on's own, such as a listener. It works with floop_cancel,
 * floop_bind and floop_on_release, and keeps the loop alive unless floop_keep_alive says otherwise.
 * floop_destroy ends ids in no particular order. */
FLOOP_API floop_id floop_register(floop *loop, const floop_registration *registration);

/* Calls `fn(loop, argument)` now, as a callback that has the registered id's name in the call stack
 * and in traces. If the id ends meanwhile, its data is released only after `fn` returns. */
FLOOP_API int floop_invoke(floop *loop, floop_id id, floop_fn *fn, void *argument);

/* Reads the input that has arrived into your queue. Returns how long the loop may sleep before it
 * calls this again: 0 if there is something to deliver, or a negative number for no limit. Reports
 * blame its time on the input's `name`. */
typedef double floop_gather_fn(floop *loop, void *self);

/* Runs one callback for the gathered input, through floop_invoke, or returns false if none is left.
 * It must not gather more input.
 *
 * Between calls the loop runs microtasks and, if one is due, a frame. A frame's callbacks wait
 * until this returns false, for up to a quarter of a period. */
typedef bool floop_deliver_fn(floop *loop, void *self);

typedef struct floop_input {
    const char *name;          /* it must outlive the loop */
    floop_gather_fn *gather;   /* called before each sleep, after each poll and before each frame */
    floop_deliver_fn *deliver; /* called in the poll phase, and at the start of each frame */
    void *self;
    void *reserved[4];
} floop_input;

/* Adds a source of input that has a queue of its own, as a window system does. Cancel the id to
 * remove it.
 *
 * The input does not keep the loop alive, and does not wake it: watch its descriptor with
 * floop_watch for that. On Windows, each new message for the thread wakes a loop that has an
 * input. */
FLOOP_API floop_id floop_add_input(floop *loop, const floop_input *input);

/* Copies up to `room` bytes into `bytes`, and returns how many, or 0 at the end of the stream. If
 * there are none for now, return FLOOP_EAGAIN and call floop_wake_stream later. To fail the stream,
 * return the code from floop_fail.
 *
 * It is called only when the program wants more. It must not call the program's code or end the
 * stream's id. */
typedef ptrdiff_t floop_pull_fn(floop *loop, void *self, char *bytes, size_t room);

typedef struct floop_stream_provider {
    floop_pull_fn *pull;
    floop_fn *ended; /* optional: gets `self` once the stream has closed, in whatever way */
    void *self;
    void *reserved[4];
} floop_stream_provider;

/* Makes a readable stream (see <frameloop/stream.h>) of bytes that the add-on provides. It keeps
 * the loop alive only while it is being read. If the call fails, `ended` is not called. */
FLOOP_API floop_id floop_add_stream(floop *loop, const floop_stream_provider *provider);

/* Tells the loop that `pull` has bytes, the end or an error to give. A stale id is harmless. */
FLOOP_API int floop_wake_stream(floop *loop, floop_id stream);

/* Shows the frame. Return false if nothing was shown, and the pacer will not take this call's
 * timing for a sign of the vsync. */
typedef bool floop_present_fn(floop *loop, void *self);

/* Whether the display is known to wait for vsync. The pacer always measures that for itself.
 *
 * With FLOOP_VSYNC_ON it searches harder. Wayland and most GPU drivers block only once their queue
 * is full, so it adds up to four frames to fill the queue. Otherwise its search only moves frames
 * earlier, by one slot of the timer grid at most.
 *
 * Some drivers wait in the next frame's first drawing call, and not in the present. So with
 * FLOOP_VSYNC_ON the pacer also tests frame callbacks that sleep for over 0.5 ms. */
typedef enum floop_vsync {
    FLOOP_VSYNC_UNKNOWN,
    FLOOP_VSYNC_ON,
    FLOOP_VSYNC_OFF,
} floop_vsync;

/* What a display tells the loop through floop_report_vsync. */
typedef enum floop_vsync_events {
    FLOOP_VSYNC_EVENTS_NONE,  /* nothing: the pacer goes by how long presents block */
    FLOOP_VSYNC_EVENTS_CLOCK, /* its vsyncs, as X11's Present extension does */
    FLOOP_VSYNC_EVENTS_READY, /* that it has taken a frame and wants the next, as Wayland does */
} floop_vsync_events;

typedef struct floop_display {
    floop_present_fn *present; /* called at the end of each frame; it may block until vsync */
    floop_fn *before_present;  /* optional, for other windows: its time counts as drawing */
    void *self;
    double hz;   /* the rate that the display claims; 0 if unknown */
    bool hidden; /* no frames run while this is set */
    floop_vsync vsync;
    void *reserved[3];
    floop_vsync_events events;
} floop_display;

/* Attaches the display that paces frames, or detaches it if `display` is NULL. Call it again on
 * every change. The pacer starts afresh if `self`, `hz` or `events` differs.
 *
 * Without events, the pacer finds the vsync from `present`, and does not trust `hz`. A present
 * counts as blocked if it took 0.2 ms longer than the processor time that it used. To tell a vsync
 * from a slow present, the pacer runs about ten frames back to back, and delays every third by half
 * of its spare time. A vsync absorbs the delay, and a slow present passes it on. A search that
 * fails is repeated after 64 frames, then after twice as many each time, up to 4,096.
 *
 * Once it has the vsync, the pacer follows the earlier of the presents' return times, and keeps a
 * margin of four times their jitter. If two frames in a row are ready in time and still miss, as
 * when the GPU needs longer, it doubles the margin and then lets it shrink. It tries one early
 * frame to learn whether part of each wait is the driver's own work, and starts frames earlier by
 * that much.
 *
 * If a present does not block, the next frames start earlier until one does. After eight such
 * frames the pacer goes back to the timer grid. If a present blocks for over 45 ms and two periods,
 * as when the window is covered, the pacer keeps the period and measures the phase again. If
 * presents stop fitting the period, it searches again. */
FLOOP_API int floop_set_display(floop *loop, const floop_display *display);

/* Reports an event of the attached display, which happened at `time_ms` on floop_now's clock.
 *
 * With FLOOP_VSYNC_EVENTS_CLOCK, `count` numbers the display's vsyncs. Report those that follow a
 * present; the others may be left out. With FLOOP_VSYNC_EVENTS_READY, `count` is the `number` of
 * the frame that the display has taken, and the next frame waits for that report.
 *
 * The pacer goes back to timing presents if an event is 100 ms and three periods late, if the
 * events' rate or times cannot be the display's, or if presents keep blocking between events. It
 * tries events again after 64 frames, then after twice as many each time. */
FLOOP_API int floop_report_vsync(floop *loop, double time_ms, uint64_t count);

/* Frees a block of at least `size` bytes, as free does. If the block is megabytes long and this
 * thread has a loop in use, another thread frees it, so that no frame is delayed. Any thread may
 * call this. On Windows the block must come from the C runtime that the library uses. */
FLOOP_API void floop_free_large(void *block, size_t size);

FLOOP_END_DECLS

#endif
