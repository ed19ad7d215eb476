/* Taking turns at the descriptors that reads keep open between their steps.
 *
 * A read opens its file only while a share of the process's descriptors is free, and otherwise
 * waits in line for another read to end. Files and streams have separate lines, so that idle pipes
 * hold up no file. So have reads that begin during a chunk or its pause, since the read that holds
 * a descriptor may be waiting for them. */
#ifndef WEBAPI_FS_READ_TURNS_H
#define WEBAPI_FS_READ_TURNS_H

#include "webapi/io/pool_job.h"

/* What a read may do in its next step if descriptors are short. */
enum grant {
    GRANT_NOTHING,
    GRANT_KEEP, /* It may open its file all the same. */
    GRANT_LOAN, /* It may open its file for each step, and must close it in between. */
};

/* One read's place. All zero is one that has not begun. */
struct read_turn {
    struct read_turns *turns;
    struct pool_job *job;
    struct list link;
    uint64_t ticket;
    bool is_nested;
    bool is_stream;   /* The read's first step sets this. */
    bool was_refused; /* It has had a step in which it could not open its file. */
    bool is_waiting;
    bool is_holding;
    bool is_in_chunk;
    enum grant grant;
    size_t held_in_line; /* how many its line held when this try began */
};

/* Returns false with no memory. */
bool turn_begin(struct read_turn *turn, struct pool_job *job);

/* For the pool's thread. True if the read may open its file now and keep it open. */
bool turn_may_keep(struct read_turn *turn);

/* After a step that did not open the file. The job is submitted again when it may have its turn. */
void turn_wait(struct read_turn *turn);

/* After any other step. */
void turn_report(struct read_turn *turn, bool is_open);

/* Tells whether the program has a chunk of this read, in its callback or in a pause. */
void turn_set_in_chunk(struct read_turn *turn, bool is_in_chunk);

/* The file has been closed. */
void turn_end(struct read_turn *turn);

#endif
