/* What the reference's turn asks of its other parts. */
#ifndef MODEL_REFERENCE_TURN_H
#define MODEL_REFERENCE_TURN_H

#include "reference.h"

static inline int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* reference_queues.c. Each gives NULL if there is none. */
struct item *first_in_queue(enum op_kind kind);
struct item *first_sender(floop_phase phase);
struct item *most_urgent_task(void);
bool task_is_runnable(void);
bool keeps_loop_alive(void);

/* Takes an item out of its queue, and runs it in `context`. `input` is in microseconds. Its id
 * lasts while it runs, and run_item then ends it. */
void call_queued(struct item *item, struct context context, uint32_t input);
void run_item(struct item *item, struct context context, uint32_t input);
void run_post(struct item *sender);

/* reference_timers.c */
struct item *first_timer(int armed_by);
int64_t next_timer_time(void);
bool has_due_timer_held_since(int64_t time);
void run_timer(struct item *timer);

/* reference_frames.c */
void reset_frames(void);
int64_t frame_start_time(void);
bool frame_is_unfinished(void);
bool frame_is_due(bool run_has_polled, int64_t polled_at);
void note_poll(void);
bool frame_holds_tasks(void);
void note_start_of_run(void);
void note_whether_frame_ended_run(bool it_did);
void run_frame(void);
void consider_holding_tasks(void);
void note_posted_task(int64_t cost);

/* reference_idle.c */
void reset_idle(void);
int64_t idle_start_time(void);
void run_idle_callback(void);
void run_overdue_idle_callback(struct item *request);

#endif
