/* Writing an add-on, such as a binding to a window system.
 *
 * frameloop-sdl2, frameloop-glib and frameloop-fetch use nothing but exported calls. */
#ifndef FRAMELOOP_EXTEND_H
#define FRAMELOOP_EXTEND_H

#include <frameloop/base.h>

FLOOP_BEGIN_DECLS

/* Sets this thread's last error, and returns `code`. */
FLOOP_API int floop_fail(int code, const char *format, ...) FLOOP_PRINTF(2, 3);

/* Returns 0 if this thread may give `loop` new work, and then wakes a host that is waiting.
 * Otherwise fails, naming `call`. */
FLOOP_API int floop_check(floop *loop, const char *call);

/* Returns 0 if the `reserved` field of an options struct is all zero. Otherwise fails. */
FLOOP_API int floop_check_reserved(const void *reserved, size_t size, const char *call);

typedef struct floop_registration {
    const char *name; /* it must outlive the loop */
    void *data;       /* the user's, for floop_on_release */
    floop_fn *ended;  /* gets `self` as soon as the id is cancelled or the loop destroyed */
    void *self;
    void *reserved[4];
} floop_registration;

/* Makes an id for something of the add-on's own, such as a listener. It works with floop_cancel,
 * floop_bind and floop_on_release, and keeps the loop alive unless floop_keep_alive says otherwise.
 * floop_destroy ends ids in no particular order. */
FLOOP_API floop_id floop_register(floop *loop, const floop_registration *registration);

/* Calls `fn(loop, argument)` now, in an entry of the call stack that bears the registered id's
 * name. If the id ends meanwhile, its data is released only after `fn` returns. */
FLOOP_API int floop_invoke(floop *loop, floop_id id, floop_fn *fn, void *argument);

/* Takes in what has arrived. Returns how long the loop may sleep before it asks again: 0 if there
 * is something to deliver, negative for as long as it likes. Reports blame its time on the
 * input's `name`. */
typedef double floop_gather_fn(floop *loop, void *self);

/* Runs one callback for what was gathered, through floop_invoke, or returns false if none is left.
 * Between calls the loop runs microtasks and, if one is due, a frame. A frame's callbacks wait
 * until this returns false, for up to a quarter of a period. It must not take in more by itself. */
typedef bool floop_deliver_fn(floop *loop, void *self);

typedef struct floop_input {
    const char *name;          /* it must outlive the loop */
    floop_gather_fn *gather;   /* called before each sleep, after each poll and before each frame */
    floop_deliver_fn *deliver; /* called in the poll phase, and at the start of each frame */
    void *self;
    void *reserved[4];
} floop_input;

/* Adds a source of input that lives in a queue of its own, as a window system's events do. Wake the
 * loop for it with floop_watch; on Windows, each new message for the thread wakes a loop that has
 * an input. Cancel the id to remove it; it does not keep the loop alive. */
FLOOP_API floop_id floop_add_input(floop *loop, const floop_input *input);

/* Copies up to `room` bytes, and returns how many, or 0 at the end. With none for now, it returns
 * FLOOP_EAGAIN, and calls floop_wake_stream later. To fail the stream, it returns floop_fail's
 * code. It runs only when the program wants more, and must not call the program's code or end the
 * id. */
typedef ptrdiff_t floop_pull_fn(floop *loop, void *self, char *bytes, size_t room);

typedef struct floop_stream_source {
    floop_pull_fn *pull;
    floop_fn *ended; /* optional: gets `self` once the stream has closed, in whatever way */
    void *self;
    void *reserved[4];
} floop_stream_source;

/* Makes a readable stream (see <frameloop/stream.h>) of bytes that the add-on provides. It keeps
 * the loop alive only while it is being read. If the call fails, `ended` is not called. */
FLOOP_API floop_id floop_add_stream(floop *loop, const floop_stream_source *source);

/* Says that `pull` has something new: bytes, the end or an error. A stale id is harmless. */
FLOOP_API int floop_wake_stream(floop *loop, floop_id stream);

/* Shows the frame. Returns false if it showed nothing, so that the call says nothing of vsync. */
typedef bool floop_present_fn(floop *loop, void *self);

/* What is known of a display's vsync. The pacer checks for itself; this sets how hard it looks. */
typedef enum floop_vsync {
    FLOOP_VSYNC_UNKNOWN,
    FLOOP_VSYNC_ON,
    FLOOP_VSYNC_OFF,
} floop_vsync;

/* What a display tells the loop through floop_report_vsync. */
typedef enum floop_vsync_events {
    FLOOP_EVENTS_NONE,  /* nothing: the pacer goes by how long presents block */
    FLOOP_EVENTS_CLOCK, /* its vsyncs, as X11's Present extension does */
    FLOOP_EVENTS_READY, /* that it has taken a frame and wants the next, as Wayland does */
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

/* Attaches the display that paces frames, or detaches it if NULL. Call it again on every change;
 * the pacer learns anew if `self`, `hz` or `events` differs. */
FLOOP_API int floop_set_display(floop *loop, const floop_display *display);

/* Reports an event of the attached display, which happened at `time_ms` on floop_now's clock.
 *
 * With FLOOP_EVENTS_CLOCK, `count` numbers the display's vsyncs. Report those that follow a
 * present; the others may be left out. With FLOOP_EVENTS_READY, `count` is the `number` of the
 * frame that the display has taken, and the next frame waits for that report. If events stop for
 * 100 ms and three periods, or cannot be a display's, the pacer does without them for a while. */
FLOOP_API int floop_report_vsync(floop *loop, double time_ms, uint64_t count);

/* As free, for a block of at least `size` bytes. If that is megabytes, and this thread has a loop
 * in use, another thread frees it, so that it costs no frame. Any thread may call this. On Windows
 * the block must come from the C runtime that the library uses. */
FLOOP_API void floop_free_large(void *block, size_t size);

FLOOP_END_DECLS

#endif
