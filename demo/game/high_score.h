/* The best score, kept in a file:
 *
 *     {"version": 1, "score": 12340}
 *
 * Every later release must read this. A file that is not ours to understand is never lost: a
 * damaged one is copied aside before it is replaced, and a newer or unreadable one is left as it
 * is. */
#ifndef GAME_HIGH_SCORE_H
#define GAME_HIGH_SCORE_H

#include <frameloop/frameloop.h>

struct high_score {
    const char *path; /* NULL if there is no file to use: the score then lasts for this run */
    int best;
    bool saving;
};

/* Reads the file. A problem is told on standard error, and the game goes on. */
floop_promise *high_score_load(floop *loop, struct high_score *high_score);

/* Keeps `score` if it is the best, and saves it when the loop is next idle. The save belongs to no
 * scene, and keeps the loop alive until it is on disk. */
void high_score_offer(floop *loop, struct high_score *high_score, int score);

#endif
