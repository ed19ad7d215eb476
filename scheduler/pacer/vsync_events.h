/* Following a display that reports its vsyncs, and noticing when those reports stop or are false.
 *
 * The vsyncs are the slots of a grid, which these calls keep in step. */
#ifndef SCHEDULER_PACER_VSYNC_EVENTS_H
#define SCHEDULER_PACER_VSYNC_EVENTS_H

#include <frameloop/extend.h>

#include "scheduler/pacer/period_meter.h"
#include "scheduler/pacer/vsync.h"

/* What the display has said of itself. */
struct display_claims {
    double period;
    floop_vsync vsync;
    floop_vsync_events events;
};

/* The arguments of floop_report_vsync. */
struct vsync_event {
    nanos time;
    uint64_t count;
};

/* A frame that has gone to the display. */
struct shown_frame {
    uint64_t number;
    int64_t slot;
    nanos done;
    bool capped; /* The vsync after its own is to have no frame. */
};

struct vsync_events {
    struct shown_frame frame; /* the last one */
    bool owed;                /* An event has yet to follow that frame. */
    nanos owed_since;
    unsigned timely; /* events in a row that came before our patience ran out */

    struct vsync_event last;
    int64_t last_slot;
    unsigned heard;

    struct period_meter meter;
    bool settled; /* The grid has the display's period and phase. */
    nanos jitter; /* how far recent events were from the grid */

    /* For FLOOP_VSYNC_EVENTS_CLOCK. */
    unsigned stray_waits; /* It rises with each long present that ends at no vsync. */

    /* For FLOOP_VSYNC_EVENTS_READY. */
    double learned_period; /* as measured while frames started at their events; 0 until then */
    unsigned instant;      /* events in a row that came right after their present */
    nanos extra_margin;
    uint64_t last_miss; /* the number of the last frame that was in time and still missed */
};

/* Forgets all that was learned. */
void vsync_events_restart(struct vsync_events *events);

/* Stops waiting for the event of the last frame, which a hidden window may never get. */
void vsync_events_forgive(struct vsync_events *events);

void vsync_events_note_frame(struct vsync_events *events, struct shown_frame frame);

/* When an event that is owed counts as missing, or NEVER. */
nanos vsync_events_patience(const struct vsync_events *events, double period);

/* Notes that an event has come, and returns false if it is not worth learning from. */
bool vsync_events_receive(struct vsync_events *events, const struct display_claims *claims,
                          struct vsync_event event, nanos now);

/* Learns from an event that was received. Returns false if the events cannot be a display's. */
bool vsync_events_follow(struct vsync_events *events, const struct display_claims *claims,
                         struct grid *grid, struct vsync_event event);

/* Learns from the present of a display whose events are a clock. Returns true if the present waited
 * for one of that clock's vsyncs. */
bool vsync_events_explain_wait(struct vsync_events *events, const struct grid *grid,
                               const struct present *present);

/* True if presents keep waiting for something that is not the events' vsync. */
bool vsync_events_miss_presents(const struct vsync_events *events);

/* True while frames must start with their slots, as too little is known to start them later. */
bool vsync_events_are_learning(const struct vsync_events *events, floop_vsync_events kind);

/* How long before its vsync a frame should be done. */
nanos vsync_events_margin(const struct vsync_events *events, floop_vsync_events kind);

#endif
