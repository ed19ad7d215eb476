/* What the scenes share. They know no SDL: input arrives as named actions and drawing goes through
 * view.h, so a test can play them in virtual time. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include <frameloop/frameloop.h>

#include "high_score.h"
#include "view.h"
#include "world.h"

struct game {
    /* Set these before game_start. */
    floop *loop;
    struct view *view;
    struct high_score high_score;
    int sky_width, sky_height;
    unsigned seed;
    bool autoplay;

    /* From input.c. The actions are "select", "back", "leave", "fire", "away" and "exposed". */
    floop_target *actions;
    struct controls held;

    floop_controller *running; /* abort it to quit */
    bool failed;

    const struct scene *scene;
    floop_controller *scene_controller;

    double loaded; /* from 0 to 1 */
    struct world world;
    floop_timeline *time; /* game time, which play runs on; the menu stays on the real clock */
    floop_id slow_motion;
    floop_fixed_step clock;
    bool fire_tapped;
    int last_score; /* negative before the first game */
};

/* Opens the loading screen. The loop then runs until the game quits and its score is saved. */
bool game_start(struct game *game);

void game_quit(struct game *game);

/* Quits, saying why. */
void game_fail(struct game *game, const char *why);

/* Call it after floop_destroy. */
void game_release(struct game *game);

#endif
